import shutil

import pytest

from documents import adr
from sdd.core.project import Project
from sdd.index.index import Index
from sdd.packs.stage.work import Request, Work

TOPICS = {
    "ledger": "Record refunds and payments in an append-only ledger.",
    "photos": "Keep thumbnails and photographs in object storage.",
    "queue": "Deliver webhooks through a durable queue.",
    "locale": "Translate labels with message catalogues.",
}


def spec(project, number, text, file="spec.md"):
    project.write(f"specs/{number:03}-work/{file}", f"# Work\n\n{text}\n")


def work(project, number=None, stage="techspec", text=""):
    index = Index(Project(project.root))
    feature = index.feature_at(f"specs/{number:03}-work") if number else None
    return Work(index, Request(stage if feature else "idea", feature, text))


def adrs(project, *args, **more):
    """The related ADRs in order, each with its reason."""
    found = work(project, *args, **more).adrs
    return {
        adr.path.rpartition("/")[2].removesuffix(".md"): reason for adr, reason in found.items() if reason
    }


def features(project, *args, **more):
    return [feature.slug for feature in work(project, *args, **more).closest]


@pytest.fixture
def shop(project):
    for number, (name, text) in enumerate(TOPICS.items(), 1):
        adr(project, f"{number:04}-{name}", text)
    return project


def test_an_empty_project_ranks_nothing(project):
    assert not adrs(project, text="Refunds") and not features(project, text="Refunds")


def test_a_lone_adr_is_found_by_a_name_or_not_at_all(project):
    adr(project, "0001-ledger", TOPICS["ledger"])
    assert adrs(project, text="Refund API") == {"0001-ledger": "text"}
    assert list(adrs(project, text="Dark mode")) == []


def test_what_is_cited_comes_before_what_is_close(shop):
    spec(shop, 1, "Refunds and payments. Follows ADR-0004.")
    rows = adrs(shop, 1)
    assert list(rows) == ["0004-locale", "0001-ledger"]
    assert list(rows.values()) == ["cited", "text"]
    assert next(iter(adrs(shop, text="Refunds, see ADR-0003"))) == "0003-queue"


def test_drafts_of_this_stage_and_later_are_not_read(shop):
    spec(shop, 1, "Photographs of each product.")
    spec(shop, 2, "Refunds.")
    before = list(adrs(shop, 2).items())
    spec(shop, 2, "Thumbnails and photographs, as in ADR-0003.", "plan.md")
    spec(shop, 2, "- [ ] T001 Translate labels, as in ADR-0004", "tasks.md")
    assert list(adrs(shop, 2).items()) == before
    assert next(iter(adrs(shop, 2, "tasks"))) == "0003-queue"


def test_a_successor_takes_over_citations_and_closeness(shop):
    adr(shop, "0001-ledger", TOPICS["ledger"], "Superseded by ADR-0005")
    adr(shop, "0005-journal", "Adopt double-entry bookkeeping.")
    assert list(adrs(shop, text="Refunds")) == ["0005-journal"]
    spec(shop, 1, "Webhooks. Follows ADR-0001.")
    rows = adrs(shop, 1)
    assert list(rows) == ["0005-journal", "0003-queue"]
    assert rows["0005-journal"] == "cited"


def test_a_standing_adr_needs_no_shared_word_unless_it_was_rejected(shop):
    adr(shop, "0005-tenancy", "Isolate tenants by schema.", "Proposed")
    adr(shop, "0006-sharding", "Shard by region.", "Rejected")
    for number in 1, 2, 3:
        spec(shop, number, "Invoices. See ADR-0005 and ADR-0006.")
    assert list(adrs(shop, text="Dark mode")) == ["0005-tenancy"]
    assert "0006-sharding" in list(adrs(shop, text="Shard by region"))


def test_recent_and_similar_features_have_the_louder_vote(shop):
    spec(shop, 1, "Coupons. See ADR-0004.")
    spec(shop, 2, "Shipping. See ADR-0002.")
    assert list(adrs(shop, text="Dark mode")) == ["0002-photos", "0004-locale"]
    assert next(iter(adrs(shop, text="Coupons"))) == "0004-locale"


def test_a_close_adr_brings_the_one_it_cites(shop):
    adr(shop, "0001-ledger", TOPICS["ledger"] + " Builds on ADR-0003.")
    rows = adrs(shop, text="Refunds")
    assert sorted(rows) == ["0001-ledger", "0003-queue"]
    assert rows["0003-queue"] == "votes"


def test_a_template_does_not_make_features_alike_and_earlier_ones_lead(project):
    template = "User scenarios, acceptance criteria, functional requirements, measurable outcomes. " * 3
    for number, text in enumerate(["Refunds", "Photos", "Labels", "Queues", "Refunds", "Refunds"], 1):
        spec(project, number, template + f"{text}. " * 3)
    assert features(project, 5) == ["001-work", "006-work"]


def test_an_edit_is_seen_and_the_cache_changes_nothing(project):
    for number in range(1, 6):
        spec(project, number, f"Topic{number}x.")
    assert features(project, text="Refunds") == []
    spec(project, 3, "Refunds. " * 200)
    spec(project, 4, "Refunds and coupons.")
    warm = features(project, text="Refunds")
    assert warm == ["003-work", "004-work"]
    shutil.rmtree(project.root / ".sdd")
    assert features(project, text="Refunds") == warm


def test_a_stray_word_brings_only_an_adr_s_title(toolshed):
    pack, _ = toolshed.pack("Waitlist", "techspec")
    bearing, others = pack.split("Also close", 1)
    assert "photo" in others and "photo" not in bearing
