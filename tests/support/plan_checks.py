"""What must hold for the plan of any audit, and once it is carried out. Each check yields its faults."""

import re
from collections import Counter, defaultdict

FATES = ("redirect", "canonical", "noindex", "remove")
REFERENCES = ("link", "sitemap", "hreflang")
GROUP_KEYS = ("duplicate_cluster_id", "near_duplicate_cluster_id", "same_body_group_id")


def going(audit):
    return {fix["url"]: fix for fix in audit.fixes if fix["action"] in FATES and fix["target"] != fix["url"]}


def staying(audit):
    shown = (path for path, row in audit.rows.items() if row["indexable"] and row["canonical_url"] in (None, path))
    return set(shown) - going(audit).keys()


def loud(audit):
    return {
        (path, finding["code"])
        for path, row in audit.rows.items()
        for finding in row["findings"]
        if finding["actionable"] and finding["severity"] != "NOTICE"
    }


def own_fixes(audit, task):
    own = set(audit.urls_of(task))
    return [fix for fix in audit.fixes if fix["task_id"] == task["task_id"] and fix["url"] in own]


def one_fate(audit):
    fates = defaultdict(set)
    for fix in audit.fixes:
        if fix["action"] in FATES:
            fates[fix["url"]].add((fix["action"], fix["target"]))
    yield from (f"{path} has the fates {found}" for path, found in fates.items() if len(found) > 1)


def what_is_kept_stays(audit):
    gone = going(audit)
    for fix in audit.fixes:
        if fix["target"] != fix["url"] and fix["target"] in gone:
            yield f"{fix['url']} is sent to {fix['target']}, which goes"
    examples = [example for task in audit.tasks for example in task["examples"]]
    for row in (*audit.rows.values(), *audit.clusters, *examples):
        if row["preferred_url"] in gone:
            yield f"{row['preferred_url']} is to be kept, and goes"


def told_once(audit):
    for path, fix in going(audit).items():
        row = audit.rows.get(path)
        came_along = row and not row["task_ids"] and row["canonical_url"] not in (None, path)
        if row and not came_along and row["task_ids"] != [fix["task_id"]]:
            yield f"{path} goes in {fix['task_id']}, and its row names {row['task_ids']}"


def one_change(audit):
    for task in audit.tasks:
        fixes = own_fixes(audit, task)
        if task["change"] in (*FATES, "advice"):
            others = set(audit.urls_of(task)) - {fix["url"] for fix in fixes if fix["action"] == task["change"]}
        else:
            others = {fix["action"] for fix in fixes} - {*REFERENCES, *["canonical"] * (task["change"] == "references")}
        if others or not any(fix["task_id"] == task["task_id"] for fix in audit.fixes):
            yield f"{task['title']!r} is a {task['change']}, but has no row or not for {others}"


def safe_as_worded(audit):
    for task in audit.tasks:
        rule = task["rule"]
        changed = [path for path in staying(audit) if rule and re.sub(rule["match"], rule["replace"], path) != path]
        if rule and len(changed) > rule["exceptions"]:
            yield f"the rule of {task['title']!r} also changes {changed}"
        if changed and re.search("In the template that|every such URL", task["action"]):
            yield f"{task['action']!r} would also change {changed}"
        for pattern in task["disallow"]:
            matches = re.compile(re.escape(pattern).replace(r"\*", ".*").replace(r"\$", "$")).match
            yield from (f"Disallow: {pattern} blocks {path}" for path in staying(audit) if matches(path))


def readable(audit):
    for title, count in Counter(task["title"] for task in audit.tasks).items():
        if count > 1 or len(title) > 120 or re.search("%[0-9A-F]{2}|[{}]|  |: $", title):
            yield f"{title!r} recurs, is too long, or is not written out"


def words_agree_with_rows(audit):
    """Each URL of a task is at one of the addresses that its title lists, and goes in the direction that it names."""
    for task in audit.tasks:
        title = re.sub(r" \(part \d+\)$", "", task["title"])
        # A URL that only names another of the task's comes along unnamed.
        paths = [
            path
            for path in audit.urls_of(task)
            if audit.rows[path]["canonical_url"] not in set(audit.urls_of(task)) - {path}
        ]
        fixes = [fix for fix in own_fixes(audit, task) if fix["action"] in FATES and fix["url"] in paths]
        if found := re.fullmatch("URLs at (.*) repeat those at (.*)", title):
            yield from _not_at(found[1], paths, title)
            yield from _not_at(found[2], [fix["target"] for fix in fixes], title)
        elif found := re.fullmatch(r".*: ([/*].*)", title):
            yield from _not_at(found[1], paths, title)
        if found := re.search("also answer (with|without) a trailing slash", title):
            for fix in fixes:
                if fix["url"].partition("?")[0].endswith("/") != (found[1] == "with"):
                    yield f"{title!r} is untrue of {fix['url']}"
        for action in ("noindex", "redirect"):
            if task["change"] == action and action not in task["action"].lower():
                yield f"{task['action']!r} does not say {action}"


def _not_at(listed, paths, title):
    if listed.endswith(" more"):
        return
    forms = [re.escape(form).replace(r"\*", ".*") for form in re.split(", | and ", listed)]
    # A list's address stands for its later pages and filters too.
    matches = re.compile(rf"(?:{'|'.join(forms)})(?:/?page/\d+/?)?(?:[?&].*)?").fullmatch
    yield from (f"{title!r} does not cover {path}" for path in paths if not matches(path))


CHECKS = (one_fate, what_is_kept_stays, told_once, one_change, safe_as_worded, readable, words_agree_with_rows)


def plan_faults(audit):
    return [fault for check in CHECKS for fault in check(audit)]


def harm(before, after):
    known = {(path, finding["code"]) for path, row in before.rows.items() for finding in row["findings"]}
    for path, code in sorted(loud(after) - known):
        if code.startswith(("canonical_", "sitemap_", "hreflang_")):
            yield f"{path} now has {code}"
    yield from (f"{path} is lost" for path in staying(before) if after.rows[path]["outcome"] != "page")
    for path, fix in going(before).items():
        texts = {before.rows[end]["exact_content_fingerprint"] for end in (path, fix["target"]) if end in before.rows}
        if fix["action"] == "redirect" and len(texts) > 1:
            yield f"{path} is redirected to another text"


def left_undone(before, after):
    """What was loud and still is must wait for advice, on that URL or on one that it repeats."""
    waiting = {fix["url"] for fix in before.fixes if fix["action"] == "advice" and fix["url"] in before.rows}
    groups = {before.rows[path][key] for path in waiting for key in GROUP_KEYS} - {None}
    for path, code in sorted(loud(before) & loud(after)):
        if path not in waiting and groups.isdisjoint(before.rows[path][key] for key in GROUP_KEYS):
            yield f"{path} still has {code}, and no task waits for it"
