"""The report's page, as its readers use it."""

import csv
import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from urllib.request import urlopen

import pytest
from playwright.sync_api import Locator, Page, expect

SAMPLE = Path(__file__).parents[2] / "docs/made-up-reviews.csv"

Report = Callable[..., str]


@pytest.fixture
def sample(page: Page, report: Report) -> Page:
    page.goto(report(SAMPLE, "--by", "branch", "--date", "date", "--rating", "rating"))
    return page


def number(place: Locator) -> int:
    return int(re.findall(r"\d[\d,]*", place.inner_text())[0].replace(",", ""))


def go_to(page: Page, view: str) -> None:
    page.locator("nav").get_by_role("link", name=view).click()


def listed(page: Page) -> Locator:
    """Every review of the list, which must be as many as it says."""
    page.evaluate("{ const more = document.querySelector('#more'); while (!more.hidden) more.click(); }")
    expect(page.locator("#reviews li")).to_have_count(number(page.locator("#reviews-note .count")))
    return page.locator("#reviews li")


def test_it_opens_on_the_answer(sample: Page) -> None:
    complaints = sample.locator("#complaints .finding")
    expect(complaints).to_have_count(5)
    expect(complaints.first).to_be_in_viewport()
    for complaint in complaints.all():
        expect(complaint).to_contain_text(re.compile(r"“.+”.*\d%.*\d\.\d ★.*(rising|falling|no clear trend)"))
    expect(complaints.first.locator("h3")).to_contain_text("wait")
    expect(complaints.filter(has=sample.locator(".rising")).locator("h3")).to_have_text([re.compile("cold")])
    expect(sample.locator("#praise h3").first).to_contain_text("pizza")


def test_a_group_or_a_period_lists_its_reviews_alone(sample: Page) -> None:
    go_to(sample, "Aspects")
    sample.get_by_label("Find an aspect").fill("PIZZAS")
    sample.get_by_role("link", name="pizza", exact=True).click()
    for row, sign in (("#groups .rate", "Station"), (".periods a", "Mar 2025")):
        chosen = sample.locator(row, has_text=sign)
        count = number(chosen.locator(".count"))
        chosen.click()
        expect(sample.locator("#reviews-note")).to_be_in_viewport()
        expect(listed(sample)).to_have_count(count)
        expect(listed(sample).filter(has_text=sign).filter(has_text="pizza")).to_have_count(count)
    sample.get_by_label("Group").select_option(label="Harbour")
    assert all("Mar 2025" in text and "Harbour" in text for text in listed(sample).all_inner_texts())


def test_a_complaint_shows_its_complaints_in_view_under_no_old_search(sample: Page) -> None:
    go_to(sample, "Reviews")
    sample.get_by_label("Search the reviews").fill("tiramisu")
    go_to(sample, "Summary")
    complaint = sample.locator("#complaints .finding").last
    count = number(complaint.locator(".share .note"))
    complaint.locator("h3 a").click()
    expect(sample.locator("#chosen h2")).to_be_in_viewport()
    expect(sample.locator("#reviews li").first).to_be_in_viewport()
    expect(sample.get_by_label("Search the reviews")).to_have_value("")
    expect(listed(sample).filter(has=sample.locator("mark.negative"))).to_have_count(count)
    expect(sample.locator("#reviews mark.positive")).to_have_count(0)


def test_every_count_equals_the_reviews_that_it_lists(sample: Page) -> None:
    # Follows each link that shows a count, on each view and on the first complaint's own.
    differences = sample.evaluate(
        """() => {
            const all = (selector) => [...document.querySelectorAll(selector)];
            const count = (place) => parseInt(place.textContent.replaceAll(",", ""));
            const visit = (address) => {
                const link = Object.assign(document.createElement("a"), { href: address });
                document.querySelector("main").appendChild(link).click();
            };
            history.pushState = () => {};
            const promised = [];
            for (const view of all("nav a, .finding h3 a").map((link) => link.getAttribute("href"))) {
                visit(view);
                promised.push(...all("main a .count").map((shown) => [shown.closest("a").hash, count(shown)]));
                const share = (row) => [row.querySelector("h3 a").hash, count(row.querySelector(".share .note"))];
                promised.push(...all(".finding").map(share));
            }
            return promised.map(([address, shown]) => {
                visit(address);
                return shown - count(document.querySelector("#reviews-note .count"));
            });
        }"""
    )
    assert len(differences) > 200 and set(differences) == {0}


def test_the_address_holds_the_view(sample: Page) -> None:
    sample.locator("#complaints h3 a").first.click()
    everywhere = sample.locator("#reviews-note").inner_text()
    sample.locator("#groups .rate").first.click()
    sample.get_by_label("Search the reviews").fill("long")
    narrowed, address = sample.locator("#reviews-note").inner_text(), sample.evaluate("location.href")
    assert "Station" in narrowed and "long" in narrowed

    def expect_narrowed() -> None:
        expect(sample.locator("#reviews-note")).to_have_text(narrowed)
        expect(sample.get_by_label("Search the reviews")).to_have_value("long")
        expect(sample.get_by_label("Group").locator(":checked")).to_have_text("Station")

    sample.reload()
    expect_narrowed()
    sample.evaluate("history.back()")
    expect(sample.locator("#reviews-note")).to_have_text(everywhere)
    sample.evaluate("history.back()")
    expect(sample.locator("main h2").first).to_have_text("What to fix first")
    sample.evaluate("history.go(2)")
    expect_narrowed()
    sample.goto("about:blank")
    sample.goto(address)
    expect_narrowed()
    sample.goto(address.split("#")[0] + "#view=reviews&subject=99999&group=-1&polarity=x")
    expect(sample.locator("#reviews-note")).to_contain_text(sample.locator("#summary").inner_text().split(" ·")[0])


def test_search_covers_every_review_and_marks_its_hits(page: Page, report: Report) -> None:
    reviews = ["It doesn’t open on Tuesdays", "The café DOESN'T serve cold pizza.", "We came by bus.", "Great pizza"]
    page.goto(report([["review"], *([review] for review in reviews)]))
    go_to(page, "Reviews")
    expect(listed(page)).to_have_count(4)
    for search, hits in (("doesn't", {"doesn’t", "DOESN'T"}), ("cafe", {"café"}), ('"by bus"', {"by bus"})):
        page.get_by_label("Search the reviews").fill(search)
        found = ["".join(review.locator(".hit").all_inner_texts()) for review in listed(page).all()]
        assert set(found) == hits


def test_a_long_review_is_listed_once(page: Page, report: Report) -> None:
    review = ("It was a Tuesday 👍 and it rained. " * 100 + "The pizza was cold. ") * 3
    page.goto(report([["review"], [review]]))
    page.locator("#complaints h3 a", has_text="pizza").click()
    expect(listed(page)).to_have_count(1)
    expect(page.locator("#reviews mark.negative")).to_have_text(["cold"] * 3)
    assert len(page.locator("#reviews blockquote").inner_text()) < len(review) / 4
    page.get_by_role("button", name="Read it all").click()
    expect(page.locator("#reviews blockquote")).to_have_text(review)


def test_the_trend_is_written_out_and_works_by_keyboard(sample: Page) -> None:
    sample.locator("nav a").last.focus()
    sample.keyboard.press("Tab")
    sample.keyboard.press("Tab")
    sample.keyboard.press("Enter")
    expect(sample.locator("#chosen h2")).to_be_focused()
    months = sample.locator(".periods a")
    expect(months).to_have_text([re.compile(r"\w+ 2025[\d.]+%\d+ of \d+[\d.]+% to [\d.]+%")] * 12)
    expect(sample.locator(".dates span")).to_have_text(["Jan 2025", "Jun 2025", "Dec 2025"])
    months.first.focus()
    sample.keyboard.press("Tab")
    expect(months.nth(1)).to_be_in_viewport()
    sample.keyboard.press("Enter")
    expect(sample.locator("#listed h2")).to_be_focused()
    expect(sample.locator("#reviews-note")).to_contain_text("month: Feb 2025")


def test_a_handout_has_every_group_and_names_its_filters(page: Page, report: Report) -> None:
    _, *rows = csv.reader(SAMPLE.read_text(encoding="utf-8").splitlines())
    shops = [["date", "shop", "review"], *([row[0], f"Shop {at % 16}", row[3]] for at, row in enumerate(rows))]
    page.goto(report(shops, "--by", "shop", "--date", "date"))

    def print_page() -> None:
        # Firefox cannot be told to emulate paper, so its print styles are made the screen's.
        page.evaluate(
            """() => {
                for (const { media } of document.styleSheets[0].cssRules) {
                    if (media) media.mediaText = /print|^all$/.test(media.mediaText) ? "all" : "not all";
                }
                dispatchEvent(new Event("beforeprint"));
            }"""
        )

    print_page()
    expect(page.locator("#groups .rate").filter(visible=True)).to_have_count(16)
    page.locator("#praise h3 a").first.click()
    page.evaluate("location.hash += '&search=pizza'")
    count = number(page.locator("#reviews-note", has_text="with “pizza”").locator(".count"))
    expect(page.locator("#reviews-note")).to_contain_text("The first 30 are shown")
    print_page()
    expect(page.locator("#reviews li").filter(visible=True)).to_have_count(count)
    expect(page.locator("#reviews-note")).to_have_text(re.compile(rf"^{count} reviews: .*pizza.* with “pizza”\.$"))
    expect(page.locator("#groups .rate").filter(visible=True)).to_have_count(16)
    expect(page.locator(".periods a").filter(visible=True)).to_have_count(12)
    assert page.evaluate(
        "[...document.querySelectorAll('main *')].every((one) => getComputedStyle(one).overflowY != 'auto')"
    )


def test_a_complaint_is_not_drowned_by_praise(page: Page, report: Report) -> None:
    page.goto(report([["review"], *[["The food was great."]] * 60, *[["The food was terrible."]] * 11]))
    expect(page.locator("#complaints .finding")).to_have_text([re.compile("food.*11 reviews")])


def test_long_names_are_told_apart_and_arabic_ones_leave_dates_alone(page: Page, report: Report) -> None:
    long, arabic = "Wireless noise-cancelling headphones with a travel case, " * 5, "مطعم النيل"
    names = [long + "black", long + "white", arabic]
    rows = [["day", "product", "review"], *(["2024-03-15", name, "The staff were rude."] for name in names)]
    page.goto(report(rows, "--by", "product", "--date", "day"))
    go_to(page, "By product")
    expect(page.locator("#groups .name")).to_have_text([re.compile("black$"), re.compile("white$"), arabic])
    page.locator("#groups .rate", has_text=arabic).click()
    lefts = page.locator("#reviews .note").evaluate(
        """(note) => ["15", "2024", "·", "review", "3"].map((part) => {
            const text = [...note.childNodes].find((node) => node.data?.includes(part));
            const range = new Range();
            range.setStart(text, text.data.indexOf(part));
            range.setEnd(text, text.data.indexOf(part) + 1);
            return range.getBoundingClientRect().left;
        })"""
    )
    assert lefts == sorted(lefts)


def test_a_file_of_six_megabytes_is_held_whole(page: Page, report: Report) -> None:
    # White space costs the model nothing, and takes as much room as words do.
    rows = [["review"], *([f"Rude staff.{' ' * 3000}Visit {number}."] for number in range(2000))]
    page.goto(report(rows, "--model", "nano"))
    go_to(page, "Reviews")
    expect(page.locator("#reviews-note")).to_have_text("2,000 reviews. The first 30 are shown.")


def test_a_sample_says_that_it_is_one(page: Page, report: Report) -> None:
    rows = [["review"], *([f"Rude staff.{' ' * 100_000}Visit {number}."] for number in range(200))]
    page.goto(report(rows, "--model", "nano"))
    page.locator("#complaints h3 a").first.click()
    expect(page.locator("#reviews-note")).to_contain_text(re.compile(r"^1\d\d reviews as a sample of the 200"))
    page.get_by_label("Search the reviews").fill("visit 7")
    expect(page.locator("#reviews-note")).to_contain_text(re.compile(r"in a sample of 1\d\d of the 200"))


def test_it_works_in_a_notebooks_frame(page: Page, report: Report, tmp_path: Path) -> None:
    with urlopen(report(SAMPLE)) as file:
        frame = (
            f'<meta charset="utf-8"><iframe sandbox="allow-scripts" srcdoc="{escape(file.read().decode())}"></iframe>'
        )
    (tmp_path / "notebook.html").write_text(frame, encoding="utf-8")
    page.goto((tmp_path / "notebook.html").as_uri())
    page.frame_locator("iframe").locator("#complaints h3 a").first.click()
    expect(page.frame_locator("iframe").locator("#reviews li")).to_have_count(30)


def test_markup_stays_text(page: Page, report: Report) -> None:
    markup = "</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>{figures}"
    review, shop = f"👍 The pizza is great. {markup} {'x' * 300}", "<svg onload=alert(3)>"
    page.goto(report([["review", "<i>shop"], [review, shop]], "--by", "<i>shop", "--title", markup, "--keep-markup"))
    expect(page.locator("h1")).to_have_text(markup)
    page.locator("#praise h3 a").first.click()
    expect(page.locator("#reviews blockquote")).to_have_text(review)
    expect(page.locator("#reviews mark")).to_have_text(["pizza", "great"])
    expect(page.locator("#groups .name")).to_have_text(shop)
    expect(page.locator("img, svg")).to_have_count(0)
