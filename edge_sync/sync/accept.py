"""Record a person's answer to reviews. Nothing else writes these records."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import unified_diff

from edge_sync.config import nearest
from edge_sync.errors import EdgeError
from edge_sync.history.baseline import before_the_tools_changed
from edge_sync.history.reviews.accepted import code_behind
from edge_sync.history.reviews.answers import Answers, Topic, code_at, digests_of, key_of, topic_of
from edge_sync.history.reviews.records import FOLDER, AcceptedReview, Record
from edge_sync.history.reviews.review_log import ReviewLog
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.report.accepted import Acceptance, AcceptResult, OpenReviews
from edge_sync.report.results import Finding, Place
from edge_sync.report.text import count, some
from edge_sync.rules.facts import Facts
from edge_sync.rules.operations import find_operations
from edge_sync.rules.reviews.new_operation import RULE as NEW_OPERATION
from edge_sync.rules.rule import Diagnosis
from edge_sync.rules.run import Analysis, analyse
from edge_sync.secrets.mask import Secrets
from edge_sync.syntax import compare
from edge_sync.workspace.app import App
from edge_sync.workspace.write import write_whole

_DIFF_LINES = 80
_DIFF_HEADERS = 3

Ask = Callable[[OpenReviews], bool]
Reviews = dict[Topic, list[Diagnosis]]


def accept(
    app: App,
    names: Sequence[str],
    everything: bool,
    judged: bool,
    ask: Ask | None,
) -> AcceptResult:
    here = analyse(app, app.tree)
    elsewhere, secrets = _without_verdicts(here), Secrets(app.settings.env)
    waiting = _by_topic(here.diagnoses)
    reviews = _by_topic(elsewhere.diagnoses) | waiting
    if reviews and not any((names, everything, judged, ask)):
        raise EdgeError(_what_to_type(reviews))
    raised = _by_topic([*elsewhere.raised, *here.raised])
    older = _by_topic(_older_operations(names, reviews, here))
    reviews, raised = reviews | older, raised | older
    chosen = _named(names, reviews, here)
    if everything or judged:
        chosen.update(reviews.keys() - (() if everything else waiting))
    accepted = []
    for topic, own in reviews.items():
        if topic in chosen or _is_confirmed(topic, own, elsewhere, secrets, ask):
            path = _write(topic, _record(topic, raised[topic], here, secrets), here)
            accepted.append(Acceptance(topic.name, path, _findings(own)))
            waiting.pop(topic, None)
    left = dict.fromkeys(topic.name for topic in waiting)
    notices = _notices(names, chosen, here)
    return secrets.mask(AcceptResult(tuple(accepted), tuple(left), tuple(notices)))


def _is_confirmed(
    topic: Topic, own: list[Diagnosis], analysis: Analysis, secrets: Secrets, ask: Ask | None
) -> bool:
    if ask is None:
        return False
    return ask(secrets.mask(OpenReviews(topic.name, _findings(own), _diff(own, analysis, secrets))))


def _findings(diagnoses: list[Diagnosis]) -> tuple[Finding, ...]:
    return tuple(one.finding for one in diagnoses)


def _without_verdicts(analysis: Analysis) -> Analysis:
    """What teammates and CI see, as verdicts are kept in this clone only."""
    app, index = analysis.app, analysis.index
    if not app.repo or analysis.facts.answers.log == ReviewLog():
        return analysis
    baseline = before_the_tools_changed(app.repo, index.layout.paths) if app.repo.head else None
    history = History(index, baseline, analysis.facts.history)
    return Analysis(Facts(index, history, Answers(app, log=ReviewLog())), None)


def _by_topic(diagnoses: Iterable[Diagnosis]) -> Reviews:
    found: Reviews = {}
    for one in diagnoses:
        if one.finding.severity == "review":
            found.setdefault(topic_of(one.finding, one.tool), []).append(one)
    return found


def _what_to_type(reviews: Reviews) -> str:
    names = some(list(dict.fromkeys(topic.name for topic in reviews)))
    return (
        f"reviews are open for {names}; read them with `edge-mcp check`, then run"
        " `edge-mcp accept TOOL...`, `edge-mcp accept --all` or `edge-mcp accept --judged`"
    )


def _older_operations(
    names: Sequence[str], reviews: Reviews, analysis: Analysis
) -> Iterator[Diagnosis]:
    """`suggest`, and `check` with `--since`, propose more than a plain `check` does."""
    wanted = {n for n in names if ":" in n and not any(topic.goes_by(n) for topic in reviews)}
    if not wanted:
        return
    for operation in find_operations(analysis.index, analysis.facts.history.withheld):
        place = operation.place
        if f"{place.file}:{place.symbol}" in wanted:
            yield NEW_OPERATION.diagnose(None, place, f"{place.symbol} has no tool", [place])


def _named(names: Sequence[str], reviews: Reviews, analysis: Analysis) -> set[Topic]:
    """A name that stands for nothing is refused, before anything is written."""
    known = [*reviews, *(Topic(key_of(tool), tool.file) for tool in analysis.index.tools)]
    known += [Topic(one.name, one.file) for one in analysis.facts.answers.records.values()]
    for name in names:
        if not any(topic.goes_by(name) for topic in known):
            choices = list(dict.fromkeys(topic.name for topic in known))
            advice = nearest(name, choices) if choices else "run this in the app's folder"
            raise EdgeError(f"no tool or proposal is called `{name}`; {advice}")
    return {topic for topic in reviews if any(map(topic.goes_by, names))}


def _record(topic: Topic, raised: list[Diagnosis], analysis: Analysis, secrets: Secrets) -> Record:
    """`raised` has the reviews that an earlier record answers too, which this one must keep."""
    index, edits = analysis.index, analysis.facts.looks.edits
    reviews = []
    for one in raised:
        digests = " ".join(sorted(digests_of(one.finding, index)))
        reviews.append(AcceptedReview(one.finding.rule, secrets.mask(one.finding.message), digests))
    tools = [tool for tool in index.tools if Topic(key_of(tool), tool.file) == topic]
    definition = " ".join(sorted(map(edits.version, tools)))
    return Record(*topic, list(dict.fromkeys(reviews)), definition, code_behind(tools))


def _write(topic: Topic, record: Record, analysis: Analysis) -> str:
    app = analysis.app
    path = analysis.facts.answers.record_path(topic, analysis.index) or record.usual_path
    folder = app.root / FOLDER
    if folder.resolve() != folder:
        raise EdgeError(f"{FOLDER} lies behind a link; replace the link with a folder")
    if app.repo and app.repo.ignored([path]):
        raise EdgeError(
            f"git ignores {path}, so it could not be committed;"
            f" `git check-ignore -v {path}` shows the line to change"
        )
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(app.root / path, record.to_bytes())
    return path


def _notices(names: Sequence[str], chosen: set[Topic], analysis: Analysis) -> Iterator[str]:
    for name in names:
        if not any(topic.goes_by(name) for topic in chosen):
            yield f"{name} has no open review"
    errors = [one for one in analysis.findings if one.severity == "error"]
    if errors:
        yield f"errors cannot be accepted; `edge-mcp check` shows {count(len(errors), 'error')}"


def _diff(reviews: list[Diagnosis], analysis: Analysis, secrets: Secrets) -> tuple[str, ...]:
    tool = reviews[0].tool
    snapshot = analysis.facts.compared_with(tool) if tool else None
    if snapshot is None:
        return ()
    lines: list[str] = []
    for place in dict.fromkeys(place for one in reviews for place in one.finding.evidence):
        lines += _diff_at(place, snapshot, secrets)
    if len(lines) > _DIFF_LINES:
        lines[_DIFF_LINES:] = [f"and {count(len(lines) - _DIFF_LINES, 'more line')}"]
    return tuple(lines)


def _diff_at(place: Place, snapshot: Snapshot, secrets: Secrets) -> Iterator[str]:
    now, then = snapshot.now.project.module(place.file), snapshot.project.module(place.file)
    for code in code_at(now, place) if now else ():
        old = compare.counterparts(code, then) if then else []
        # Masked whole, as a key may span lines.
        before, after = secrets.mask((old[0].text if old else "", code.text))
        changed = list(unified_diff(before.splitlines(), after.splitlines(), lineterm=""))
        if changed:
            yield f"{place.file}:{place.line} {place.symbol}"
            yield from changed[_DIFF_HEADERS:]
