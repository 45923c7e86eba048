import shutil
from collections import namedtuple

import pytest

from documents import adr
from sdd.core.project import Project
from sdd.index.index import Index
from sdd.index.ranking import Ranker
from sdd.index.related import relate
from sdd.read.model.stages import ORDER

TOPICS = {
    "ledger": "Record refunds and payments in an append-only ledger.",
    "photos": "Keep thumbnails and photographs in object storage.",
    "queue": "Deliver webhooks through a durable queue.",
    "locale": "Translate labels with message catalogues.",
}


def spec(project, number, text, file="spec.md"):
    project.write(f"specs/{number:03}-work/{file}", f"# Work\n\n{text}\n")


Ranking = namedtuple("Ranking", "adrs features")


def ranked(project, number=None, stage="techspec", text=""):
    index = Index(Project(project.root))
    feature = index.feature_at(f"specs/{number:03}-work") if number else None
    sources = feature.sources if feature else []
    written = [source for source in sources if ORDER[source.stage] < ORDER[stage]]
    hidden = [source.path for source in sources if source not in written]
    ranker = Ranker(index, text, like=[source.path for source in written], hidden=hidden)
    return Ranking(*relate(ranker, feature, written, text))


def related(rows):
    return [row.path.rpartition("/")[2].removesuffix(".md") for row in rows if row.related]


@pytest.fixture
def shop(project):
    for number, (name, text) in enumerate(TOPICS.items(), 1):
        adr(project, f"{number:04}-{name}", text)
    return project


def test_an_empty_project_ranks_nothing(project):
    assert ranked(project) == ([], [])


def test_a_lone_adr_is_found_by_a_name_or_not_at_all(project):
    adr(project, "0001-ledger", TOPICS["ledger"])
    (row,) = ranked(project, text="Refund API").adrs
    assert row.related and 0 < row.closeness <= 1
    assert related(ranked(project, text="Dark mode").adrs) == []


def test_what_is_cited_comes_before_what_is_close(shop):
    spec(shop, 1, "Refunds and payments. Follows ADR-0004.")
    rows = ranked(shop, 1).adrs
    assert related(rows) == ["0004-locale", "0001-ledger"]
    assert [row.reason.key for row in rows[:2]] == ["cited", "text"]
    assert ranked(shop, text="Refunds, see ADR-0003").adrs[0].path.endswith("queue.md")


def test_drafts_of_this_stage_and_later_are_not_read(shop):
    spec(shop, 1, "Photographs of each product.")
    spec(shop, 2, "Refunds.")
    before = ranked(shop, 2)
    spec(shop, 2, "Thumbnails and photographs, as in ADR-0003.", "plan.md")
    spec(shop, 2, "- [ ] T001 Translate labels, as in ADR-0004", "tasks.md")
    assert ranked(shop, 2) == before
    assert related(ranked(shop, 2, "tasks").adrs)[0] == "0003-queue"


def test_a_successor_takes_over_citations_and_closeness(shop):
    adr(shop, "0001-ledger", TOPICS["ledger"], "Superseded by ADR-0005")
    adr(shop, "0005-journal", "Adopt double-entry bookkeeping.")
    assert related(ranked(shop, text="Refunds").adrs) == ["0005-journal"]
    spec(shop, 1, "Webhooks. Follows ADR-0001.")
    rows = ranked(shop, 1).adrs
    assert related(rows) == ["0005-journal", "0003-queue"]
    assert rows[0].reason == ("successor", "docs/adr/0001-ledger.md")


def test_a_standing_adr_needs_no_shared_word_unless_it_was_rejected(shop):
    adr(shop, "0005-tenancy", "Isolate tenants by schema.", "Proposed")
    adr(shop, "0006-sharding", "Shard by region.", "Rejected")
    for number in 1, 2, 3:
        spec(shop, number, "Invoices. See ADR-0005 and ADR-0006.")
    assert related(ranked(shop, text="Dark mode").adrs) == ["0005-tenancy"]
    assert "0006-sharding" in related(ranked(shop, text="Shard by region").adrs)


def test_recent_and_similar_features_have_the_louder_vote(shop):
    spec(shop, 1, "Coupons. See ADR-0004.")
    spec(shop, 2, "Shipping. See ADR-0002.")
    assert related(ranked(shop, text="Dark mode").adrs) == ["0002-photos", "0004-locale"]
    assert related(ranked(shop, text="Coupons").adrs)[0] == "0004-locale"


def test_a_close_adr_brings_the_one_it_cites(shop):
    adr(shop, "0001-ledger", TOPICS["ledger"] + " Builds on ADR-0003.")
    rows = ranked(shop, text="Refunds").adrs
    assert sorted(related(rows)) == ["0001-ledger", "0003-queue"]
    assert next(row.reason for row in rows if "queue" in row.path) == ("linked", "docs/adr/0001-ledger.md")


def test_a_template_does_not_make_features_alike_and_earlier_ones_lead(project):
    template = "User scenarios, acceptance criteria, functional requirements, measurable outcomes. " * 3
    for number, text in enumerate(["Refunds", "Photos", "Labels", "Queues", "Refunds", "Refunds"], 1):
        spec(project, number, template + f"{text}. " * 3)
    assert related(ranked(project, 5).features) == ["001-work", "006-work"]


def test_an_edit_is_seen_and_the_cache_changes_nothing(project):
    for number in range(1, 6):
        spec(project, number, f"Topic{number}x.")
    assert related(ranked(project, text="Refunds").features) == []
    spec(project, 3, "Refunds. " * 200)
    spec(project, 4, "Refunds and coupons.")
    warm = ranked(project, text="Refunds")
    assert related(warm.features) == ["003-work", "004-work"]
    shutil.rmtree(project.root / ".sdd")
    assert ranked(project, text="Refunds") == warm


def test_a_stray_word_does_not_make_an_adr_binding(toolshed):
    pack, _ = toolshed.pack("Waitlist", "techspec")
    bearing, others = pack.split("## May apply", 1)
    assert "photo" in others and "photo" not in bearing
