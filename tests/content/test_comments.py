import pytest

from tests.content.pages import prose, story, story_text, text_of


def remarks(signature: str = "3 May 2024", wrapper: str = "div", sentences: int = 9) -> str:
    tag = wrapper.split()[0]
    return "".join(f"<{wrapper}><b>Reader {n}</b> {signature}<p>{prose(n, sentences)}</p></{tag}>" for n in range(3))


@pytest.mark.parametrize(
    ("title", "signature"),
    [
        ("3 comments", "March 3, 2024 at 9:15 am"),
        ("Comments (3)", "2 days ago"),
        ("Comments", ""),
        ("3 thoughts on “About a”", "says:"),
        ("3 Responses", "2024-03-03"),
        ("Leave a reply", "2024-03-03"),
        ("3 Kommentare", "3. März 2024"),
        ("Commentaires", "il y a 2 jours"),
        ("3 comentarios", "3 de marzo de 2024"),
        ("Comentários", "03/03/2024"),
        ("Commenti", "3 marzo 2024"),
        ("Reacties", "3 maart 2024"),
        ("Komentarze (3)", "3 marca 2024"),
        ("3 комментария", "3 марта 2024"),
        ("3条评论", "2024年3月3日"),
        ("コメント（3件）", "2024年3月3日"),
        ("3件のコメント", "3日前"),
    ],
)
def test_comments_under_a_title_go(title: str, signature: str) -> None:
    assert text_of(f"<main>{story('a')}<h3>{title}</h3>{remarks(signature)}</main>") == story_text("a")


@pytest.mark.parametrize(
    "comments",
    [
        f"<div id=comments>{remarks()}</div>",
        remarks(wrapper="div class=comment"),
        f"<h2>Comments</h2><ol>{remarks(wrapper='li')}</ol>",
        f"<h2>Comments</h2><blockquote>{prose(1)}</blockquote><blockquote>{prose(2)}</blockquote>",
        f"<h2>1 comment</h2><p><b>Ann</b> 3 May 2024: {prose(1)}</p>",
        f"<h2>Comments</h2><p>Ann wrote on 3 May 2024: {prose(1)}</p><p>Bo wrote on 4 May 2024: {prose(2)}</p>",
        "<h2>0 comments</h2>",
        "<h2>Comments</h2><p>No comments yet.</p>",
        "<h2>Leave a comment</h2><form><label>Name</label><textarea></textarea></form>",
    ],
)
def test_other_forms_of_comments_go(comments: str) -> None:
    assert text_of(f"<article>{story('a')}{comments}</article>") == story_text("a")


def test_what_follows_the_comments_stays() -> None:
    text = text_of(f"{story('a')}<h2>3 comments</h2>{remarks()}<h2>Sizes</h2><p>Small</p>")
    assert text == story_text("a") + "\nSizes\nSmall"


@pytest.mark.parametrize(
    "section",
    [
        "<h2>Comments in SQL</h2><p>{}</p>",
        "<h2>Comments</h2><p>{}</p><pre>-- 2024-03-03 12:00</pre>",
        "<section id=comments><h2>Comments</h2><p>{}</p></section>",
        "<h2>Comments on the draft</h2><p>{}</p><p>They closed on 3 May 2024.</p>",
        "<table><tr><th>Comments<tr><td>3 May 2024<td class=comment>{}</table>",
    ],
)
def test_an_article_about_comments_stays(section: str) -> None:
    assert prose("b") in text_of(f"<main>{story('a')}{section.format(prose('b'))}</main>")


@pytest.mark.parametrize(
    "thread",
    [
        f"<h1>Help</h1><div class=post><p>{prose('a')}</p></div>{remarks(wrapper='div class=post')}",
        f"<h1>Help</h1><div class=post><p>{prose('a')}</p></div><h2>3 comments</h2>{remarks(wrapper='div class=post')}",
        f"{story('a')}<h2>3 replies</h2>{remarks()}",
        f"<div class=forum>{story('a')}<div class=comments>{remarks()}</div></div>",
        f"<div itemtype=https://schema.org/DiscussionForumPosting>{story('a')}<h2>Comments</h2>{remarks()}</div>",
        f"<h1>Guest book</h1>{remarks(wrapper='div class=comment')}",
        f"<article>{story('a', 150)}</article>{remarks()}",
    ],
)
def test_a_forums_replies_stay(thread: str) -> None:
    text = text_of(f"<main>{thread}</main>")
    assert all(prose(n, 9) in text for n in range(3))


def test_a_thread_keeps_its_messages_without_their_frames() -> None:
    messages = [prose("a"), "Thanks", prose("b")]
    posts = "".join(
        f"<div class=row><div class=user-info>Posts: {n}</div><div>#{n}</div><div class=text>{message}</div></div>"
        for n, message in enumerate(messages)
    )
    assert text_of(f"<h1>Help</h1>{posts}") == "\n".join(["Help", *messages])
