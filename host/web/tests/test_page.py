import base64
import gzip
import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

REVIEWS = """Posted,Shop,Stars,Title,Comment
2024-01-05,Harbour,5,Lovely,The pizza was delicious.
2024-02-06,Harbour,1,Never again,The staff were rude.
2024-03-07,Station,2,Poor,The waiter was rude and the pizza was cold.
2024-04-08,Station,4,Good,The staff were very friendly.
"""

TOYS = [f"tests/fixtures/{name}.tagtone" for name in ["format-1/toy", "format-2/toy", "format-2/toy-int8"]]

DROP = """([name, encoded]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.fromBase64(encoded)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def page(tab, root):
    """Also fails the test if the page asks for anything but itself, or overflows."""
    address, asked = (root / "target/web/tagtone.html").as_uri(), []
    tab.context.on("request", lambda request: asked.append(request.url))
    tab.goto(address)
    expect(tab.locator("#model")).to_contain_text("built-in")
    yield tab
    assert [url for url in asked if not url.startswith(("blob:", "data:"))] == [address]
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def drop(page, name, contents):
    contents = contents.encode() if isinstance(contents, str) else contents
    page.evaluate(DROP, [name, base64.b64encode(contents).decode()])


def open_file(page, name, contents):
    drop(page, name, contents)
    expect(page.locator("#source")).to_have_text(name)
    expect(page.locator("#source")).to_be_focused()


def roles(page):
    return page.eval_on_selector_all("#columns select", "all => all.map(one => one.selectedOptions[0].text)")


def make_report(page):
    page.get_by_role("button", name="Make the report").click()
    expect(page.locator("#result-heading")).to_be_focused()


def saved(page, label):
    with page.expect_download() as download:
        page.get_by_role("link", name=label).click()
    return download.value.suggested_filename, Path(download.value.path()).read_bytes().decode()


def test_the_file_is_small(root):
    assert (root / "target/web/tagtone.html").stat().st_size < 15_000_000


def test_its_policy_forbids_any_request(page):
    violated = page.evaluate("""() => new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        fetch("data:,").then(() => resolve("allowed"), () => {});
    })""")
    assert violated == "connect-src"


@pytest.mark.parametrize("width", [1280, 360])
def test_the_report_and_its_tables_are_the_commands(page, command, tmp_path, width):
    page.set_viewport_size({"width": width, "height": 800})
    open_file(page, "shops.csv.gz", gzip.compress(REVIEWS.encode()))
    assert roles(page) == ["Date", "Not used", "Rating", "Not used", "Review"]
    page.get_by_label("Use Shop as").select_option("Group")
    page.get_by_label("Use Title as").select_option("Review")
    make_report(page)
    expect(page.frame_locator("iframe").locator("h1")).to_have_text("shops.csv.gz")

    (tmp_path / "shops.csv").write_text(REVIEWS)
    options = "--model int8.tagtone --column Title --column Comment --by Shop --date Posted --rating Stars --bom"
    command("report", "shops.csv", *options.split(), "-o", "aspects.csv", "--findings", "findings.csv")
    for label, name in [("Findings as CSV", "findings.csv"), ("Aspects as CSV", "aspects.csv")]:
        assert saved(page, label) == (f"shops-{name}", (tmp_path / name).read_bytes().decode())
    assert "pizza" in (tmp_path / "aspects.csv").read_text()

    (tmp_path / "saved.html").write_text(saved(page, "Save the report")[1])
    other = page.context.browser.new_page()
    other.goto((tmp_path / "saved.html").as_uri())
    expect(other.locator("#summary")).to_contain_text("4 reviews")
    other.close()


def test_the_keyboard_alone_makes_a_report_of_the_made_up_reviews(page):
    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#made-up")
    page.keyboard.press("Enter")
    expect(page.locator("#source")).to_be_focused()
    tab_to("[aria-label='Use branch as']")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    assert roles(page) == ["Date", "Group", "Rating", "Review"]
    tab_to("#start")
    page.keyboard.press("Enter")
    expect(page.locator("#result-heading")).to_be_focused()
    with page.expect_download():
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    report = page.frame_locator("iframe")
    report.get_by_role("link", name="By branch").press("Enter")
    expect(report.locator("main")).to_contain_text("Harbour")


def test_the_number_of_workers_changes_nothing(page):
    dishes = ["pizza was cold", "soup was lovely", "staff were rude"]
    open_file(page, "many.txt", "".join(f"The {dishes[row % 3]}.{' ' * 900}{row}\n" for row in range(90)))
    page.get_by_text("More options").click()
    tables = set()
    for workers in ["1", "3"]:
        page.get_by_label("Cores to use").fill(workers)
        make_report(page)
        expect(page.locator("#status")).to_contain_text("90 reviews read")
        tables.add(saved(page, "JSON"))
    assert len(tables) == 1


def test_a_run_shows_progress_and_can_be_cancelled(page):
    open_file(page, "long.txt", "".join(f"The pizza at table {row} was cold.\n" for row in range(100_000)))
    page.get_by_role("button", name="Make the report").click()
    expect(page.locator("#progress")).to_have_text(re.compile(r"^[1-9][\d,]* of 100,000 reviews"))
    page.get_by_role("textbox", name="Try a sentence").fill("The soup was lovely.")
    expect(page.locator("#marked")).to_have_text("The soup was lovely.")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#status")).to_have_text("Cancelled.")
    expect(page.locator("#result")).to_be_hidden()
    # Only the sentence's worker is left.
    patience = 600
    while len(page.workers) > 1 and (patience := patience - 1):
        page.wait_for_timeout(100)
    assert len(page.workers) == 1
    open_file(page, "shops.csv", REVIEWS)
    make_report(page)


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("latin.csv", b"review\nThe caf\xe9 was cold\n"),
        ("broken.json", b'[{"text": "Good pizza"}, {"text": '),
        ("late.csv", b"id,review\n" + b"1,Good pizza here\n" * 300 + b"2,Bad,soup,here\n"),
        ("slides.pdf", b"%PDF-1.7"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_the_commands_message(page, command, tmp_path, name, contents):
    (tmp_path / name).write_bytes(contents)
    said = command("report", name, check=False)
    assert said.returncode != 0
    open_file(page, name, contents)
    page.get_by_role("button", name="Make the report").click()
    expect(page.locator("#start")).to_be_focused()
    expect(page.locator("#problem")).to_contain_text(name)
    assert said.stderr.strip().endswith(page.locator("#problem").text_content())


def test_the_option_that_a_message_names_is_at_hand(page):
    open_file(page, "latin.csv", b"id,review\n1,The caf\xe9 was very cold\n")
    expect(page.locator("#problem")).to_contain_text("--encoding")
    page.get_by_label("Encoding").fill("windows-1252")
    page.get_by_label("Encoding").press("Tab")
    expect(page.locator("#columns")).to_contain_text("The café was very cold")
    make_report(page)


def test_a_role_is_for_one_column(page):
    open_file(page, "shops.csv", REVIEWS)
    page.get_by_label("Use Shop as").select_option("Date")
    page.get_by_role("button", name="Make the report").click()
    expect(page.locator("#problem")).to_have_text("Only one column can be used as Date, not Posted and Shop.")


def test_workbooks_and_several_files_are_read(page, root):
    open_file(page, "visits.xls", (root / "tests/fixtures/exports/visits.xls").read_bytes())
    assert "Review" in roles(page)
    make_report(page)
    files = [{"name": name, "mimeType": "text/csv", "buffer": REVIEWS.encode()} for name in ["a.csv", "b.csv"]]
    files[1]["buffer"] = files[1]["buffer"].replace(b"pizza", b"soup")
    page.set_input_files("#files", files)
    page.get_by_label("Compare the files").check()
    make_report(page)
    report = page.frame_locator("iframe")
    report.get_by_role("link", name="By file").click()
    expect(report.locator("main")).to_contain_text("b.csv")


def test_pasted_cells_are_a_table_and_stay_text(page):
    markup = "<img src=x onerror=alert(1)>"
    page.get_by_text("Or paste text").click()
    page.get_by_label("A review a line, or cells").fill(f"{markup}\treview\n{markup}\tThe pizza was cold\n")
    page.get_by_role("button", name="Use this text").click()
    expect(page.locator("#columns tbody th").first).to_have_text(markup)
    make_report(page)


def test_text_can_be_pasted_onto_the_page_itself(page):
    sentence = page.get_by_role("textbox", name="Try a sentence")
    sentence.fill("The pizza was cold.\nThe staff were rude.")
    sentence.press("Control+a")
    sentence.press("Control+c")
    page.get_by_role("heading", name="Your reviews").click()
    page.keyboard.press("Control+v")
    expect(page.locator("#source")).to_be_focused()
    make_report(page)
    expect(page.locator("#status")).to_contain_text("2 reviews read")


def test_own_topics_are_counted(page):
    open_file(page, "shops.csv", REVIEWS)
    page.get_by_text("More options").click()
    page.get_by_label("Your own topics").fill("table service: waiter, staff")
    make_report(page)
    assert "table service" in saved(page, "JSON")[1]


def test_other_languages_are_counted_and_named(page):
    lines = [
        "The room was clean, but breakfast came late.",
        "Der Akku ist leider nach einer Woche kaputt.",
        "Das Essen war kalt und die Bedienung sehr unfreundlich.",
        "Très bon rapport qualité prix, je recommande.",
    ]
    open_file(page, "mixed.txt", "\n".join(lines))
    make_report(page)
    expect(page.locator("#warnings")).to_contain_text("3 reviews left out")
    expect(page.locator("#warnings")).to_contain_text("(German 2, French 1). For Spanish")
    expect(page.locator("#warnings")).to_be_in_viewport()


def test_a_sentence_is_marked_as_the_command_reads_it(page, command):
    text = "👍 The pizza was delicious, but the staff were rude."
    answer = json.loads(command("analyze", "--model", "int8.tagtone", "--format", "jsonl", "--text", text).stdout)
    page.get_by_role("textbox", name="Try a sentence").fill("")
    page.get_by_role("textbox", name="Try a sentence").press_sequentially(text)
    expect(page.locator("#marked")).to_have_text(text)
    for kind, found in [("aspect", answer["aspects"]), ("opinion", answer["opinions"])]:
        assert found
        marked = "".join(page.locator(f"mark.{kind}").all_text_contents())
        assert all(item["term"] in marked for item in found)


@pytest.mark.parametrize("file", [*TOYS, "models/nano.tagtone"])
def test_a_dropped_model_is_used_whatever_its_name(page, command, root, tmp_path, file):
    model = root / file
    open_file(page, "shops.csv", REVIEWS)
    drop(page, "mine.bin", model.read_bytes())
    expect(page.locator("#model")).to_contain_text("from mine.bin")
    drop(page, "cut.tagtone", model.read_bytes()[:-9])
    expect(page.locator("#file-problem")).to_contain_text("cut.tagtone: ")
    make_report(page)
    expect(page.locator("#status")).to_contain_text("from mine.bin")

    (tmp_path / "shops.csv").write_text(REVIEWS)
    command("report", "shops.csv", "--date", "Posted", "--rating", "Stars", "--model", model, "--bom", "-o", "a.csv")
    assert saved(page, "Aspects as CSV")[1] == (tmp_path / "a.csv").read_bytes().decode()
