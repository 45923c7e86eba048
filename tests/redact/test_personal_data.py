"""What is taken for personal data, and the numbers that only look like it."""

import pytest

from sdd.workflow.memory.personal import scrub


@pytest.mark.parametrize(
    "value",
    [
        "a.b+c@mail.example.com.br",
        "52998224725",
        "+55 11 91234-5678",
        "+1 (415) 555-0123",
        "415-555-0123",
        "11 91234-5678",
        "91234-5678",
        "(21) 3456-7890",
        "+5511912345678",
        "4111-1111-1111-1111",
        "378282246310005",
    ],
)
def test_personal_data_is_found(value):
    cleaned, removed = scrub(f"Use {value}.")
    assert cleaned.startswith("Use [") and cleaned.endswith(" REMOVED].") and removed.total() == 1


@pytest.mark.parametrize(
    "text",
    [
        "2026-08-21 10:30:00",
        "20260821103000",
        "1755772200000",
        "v10.2.3456",
        "192.168.100.200",
        "git@example.com:a/b.git",
        "react@18.2.0",
        "logo@2x.png",
        "123e4567-e89b-12d3-a456-426614174000",
        "4111 1111 1111 1112",
        "lines 1200-1350",
        "+120 -45",
        "call on 2026-08-21",
        "ports 8000-8080",
        "R$ 1.234.567,89",
        "12345678901",
    ],
)
def test_ordinary_numbers_stay(text):
    assert scrub(text)[0] == text
