import pytest

from tests.content.pages import audit, document, prose, story, story_text


def fetched_twice(content, pages=8, asked=(1, 2)):
    """The texts of pages made by `content(n, tick)`, where each fetch has a later tick. /copy is page 3."""

    def html(n, tick):
        return document(f"<main>{content(n, tick)}</main>")

    site = {f"/{n}": html(n, 10 + n) for n in range(pages)} | {"/copy": html(3, 30)}
    return audit(site, again={f"/{n}": html(n, 40 + n) for n in asked}).texts


@pytest.mark.parametrize(
    "line",
    [
        "<p>Stand vom 05.03.2024, 10:{tick}:07 Uhr</p>",
        "<div>10:00:{tick}</div>",
        "Seen {tick} times",
        "<p>浏览{tick}次</p>",
        "<div class=hits>{tick}</div>",
        "<p>Token {tick}f{tick}ab</p>",
        "<p>It is 10:{tick} at <a href=/harbour>the harbour office</a></p>",
        "<p class=seen>{name} was opened {tick} times</p>",
        "<p class=motto>{motto}</p>",
    ],
)
def test_a_line_that_changes_between_two_fetches_leaves_every_page(line):
    texts = fetched_twice(lambda n, tick: story(n) + line.format(tick=tick, name=prose(n)[:20], motto=prose(tick, 1)))
    assert texts == {f"/{n}": story_text(n) for n in range(8)} | {"/copy": story_text(3)}


def test_a_counter_goes_in_the_singular_and_with_separators():
    def content(n, tick):
        return story(n) + "<p>" + {4: "1 view", 5: "12,345 views"}.get(n, f"{tick} views")

    texts = fetched_twice(content)
    assert (texts["/4"], texts["/5"]) == (story_text(4), story_text(5))


def test_a_print_view_loses_the_clock_too():
    site = {f"/{n}": document(f"<main>{story(n)}<p>Now 10:0{n}</p></main>") for n in range(4)}
    site["/print"] = document(f"{story(3)}<p>Now 10:07</p>")
    texts = audit(site, again={"/1": site["/1"].replace("10:01", "10:09")}).texts
    assert texts["/print"] == texts["/3"] == story_text(3)


@pytest.mark.parametrize(
    ("row", "around"),
    [
        ("<tr><td><a href=/t{k}>{title}</a><td>{k}<td>{age}", "<table>{}</table>"),
        (
            "<div><div><a href=/t{k}>{title}</a></div><div class=c>{k}</div><div class=c>{age}</div></div>",
            "<div>{}</div>",
        ),
    ],
)
def test_one_age_that_ticks_takes_its_column_and_no_other(row, around):
    def content(n, tick):
        ages = [f"{tick} sek", f"{n + tick // 30} tim", "2 dygn"]
        rows = (row.format(k=k, title=prose((n, k), 1), age=age) for k, age in enumerate(ages))
        return f"<h1>Board {n}</h1>" + around.format("".join(rows))

    texts = fetched_twice(content)
    assert texts["/3"] == texts["/copy"] == "Board 3\n" + "\n".join(f"{prose((3, k), 1)}\n{k}" for k in range(3))


def test_a_counter_in_a_table_of_properties_goes_alone():
    texts = fetched_twice(lambda n, tick: f"{story(n)}<table><tr><td>Pages<td>{n}<tr><td>Views<td>{tick}</table>")
    assert texts["/3"] == story_text(3) + "\nPages\n3\nViews"


def test_what_differs_only_between_pages_stays_beside_a_clock():
    texts = fetched_twice(
        lambda n, tick: f"{story(n)}<p class=a>Weighs {n} kg<p class=a>£{n}.50<p class=a>Now 9:{tick}"
    )
    assert texts["/3"] == story_text(3) + "\nWeighs 3 kg\n£3.50"


@pytest.mark.parametrize(
    "part",
    [
        lambda tick: f"<p class=lead>{prose(tick, 4)}</p>",
        lambda tick: f"<p class=now>£{tick}.50</p>",
        lambda tick: f"<h2>Chapter {tick}</h2>",
        lambda tick: "<ul>" + "".join(f"<li><a href=/{k}>Topic {k}</a> {tick} sek" for k in range(3)) + "</ul>",
        lambda tick: "<ul>" + "".join(f"<li>Model {(k + tick) % 4}" for k in range(4)) + "</ul>",
        lambda tick: "".join(f"<div><a href=/{k}>Lamp</a><p>{k} watts</p></div>" for k in range(tick, tick + 3)),
    ],
    ids=["a long block", "a price", "a title", "an item with its age", "another order", "other items"],
)
def test_content_that_changes_stays(part):
    def content(n, tick):
        return story(n, 3) + part(tick)

    assert fetched_twice(content) == fetched_twice(content, asked=())


def test_a_page_of_live_figures_keeps_them():
    texts = fetched_twice(lambda n, tick: f"<h1>Gauge {n}</h1><p>Level {tick} cm</p><p>Flow {tick} litres</p>")
    assert texts["/3"] == "Gauge 3\nLevel 13 cm\nFlow 13 litres"
