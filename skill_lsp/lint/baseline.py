"""A record of the findings that a project has accepted for now, which survives moved lines."""

import json
import os
from collections import Counter
from collections.abc import Callable, Container, Iterable

from skill_lsp.files.disk import Disk, Unreadable
from skill_lsp.files.paths import joined, parent, shown
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.severity import SEVERITIES, Severity
from skill_lsp.text.faults import FILE_START, FaultKind
from skill_lsp.text.limits import MAX_BASELINE_BYTES

_VERSION = 1
# These rules' findings are counted by the line, as in the baselines of 0.1.0.
_ONE_ENTRY_PER_LINE = ("accidental-placeholder",)
_KEYS = ("path", "rule", "severity", "fingerprint")
_Key = tuple[str, str, str, str]


class BaselineError(Exception):
    def __init__(self, path: str, reason: str, remedy: str) -> None:
        super().__init__(f"`{path}` {reason}. {remedy}")
        self.fault = FaultKind.INVALID_BASELINE.at(FILE_START, f"This file {reason}", remedy)


class Baselines:
    """Reads each baseline once. One that cannot be read accepts nothing, and is listed in `errors`."""

    def __init__(self, disk: Disk, chosen: str | None = None) -> None:
        """`chosen` is the path of a baseline to use in place of each project's own."""
        self._disk = disk
        self._chosen = chosen
        self._opened: dict[str, Baseline | None] = {}
        self.errors: dict[str, BaselineError] = {}

    def at(self, path: str) -> "Baseline | None":
        path = self._chosen or path
        if path not in self._opened:
            self._disk.depend_on(path)
            try:
                self._opened[path] = Baseline(path, self._disk)
            except BaselineError as error:
                self._opened[path], self.errors[path] = None, error
        return self._opened[path]

    def unaccepted(self, path: str, findings: list[Finding]) -> list[Finding]:
        baseline = self.at(path)
        return baseline.without_known(findings) if baseline else findings


class Baseline:
    """A finding is identified by its file, its rule, its severity, its field and the text of its line."""

    def __init__(self, path: str, disk: Disk) -> None:
        self.path = path
        self._disk = disk
        try:
            self._saved = disk.read_bytes(path, MAX_BASELINE_BYTES) if os.path.lexists(path) else None
        except Unreadable as error:
            raise BaselineError(path, "cannot be the baseline", f"{error.fault.cause}.") from None
        self._counts = Counter[_Key]() if self._saved is None else self._parse(self._saved)

    def without_known(self, findings: list[Finding]) -> list[Finding]:
        if not self._counts:
            return findings
        used, accepted_lines = Counter[_Key](), set[tuple[_Key, int]]()

        def take_entry(finding: Finding, severities: Iterable[Severity]) -> bool:
            path, rule, _, line = self._key(finding)
            for key in ((path, rule, severity, line) for severity in severities):
                if rule in _ONE_ENTRY_PER_LINE and (key, finding.line) in accepted_lines:
                    return True
                if used[key] < self._counts[key]:
                    used[key] += 1
                    accepted_lines.add((key, finding.line))
                    return True
            return False

        # Exact matches come first, so that none loses its entry to a finding of another severity.
        left = [finding for finding in findings if not take_entry(finding, [finding.severity])]
        left = [finding for finding in left if not take_entry(finding, _accepting_severities(finding))]
        return [finding for finding in left if not self._accepts_at_link(finding)]

    def _accepts_at_link(self, finding: Finding) -> bool:
        """One entry on the skill's link to a file stands for all of the rule's findings in that file."""
        if finding.linked_from is None:
            return False
        at_link = finding._replace(path=finding.linked_from.path, snippet=finding.linked_from.snippet)
        path, rule, _, line = self._key(at_link)
        return any(self._counts[path, rule, severity, line] for severity in _accepting_severities(finding))

    def rewrite(
        self, findings: Iterable[Finding], was_checked: Callable[[str], bool], skipped_rules: Container[str]
    ) -> None:
        """Record these findings. What is recorded for files or rules that were not checked stays."""
        counts = Counter(map(self._key, _one_for_each_entry(findings)))
        renewed = {key[0] for key in counts}
        for key, count in self._counts.items():
            path = joined(parent(self.path), key[0])
            if key[1] in skipped_rules or (
                key[0] not in renewed and not was_checked(path) and os.path.lexists(path)
            ):
                counts[key] = count
        # One finding to a line keeps diffs and merges small.
        rows = [json.dumps(dict(zip(_KEYS, key, strict=True), count=counts[key])) for key in sorted(counts)]
        body = ",".join(f"\n    {row}" for row in rows)
        text = f'{{\n  "version": {_VERSION},\n  "findings": [{body}\n  ]\n}}\n'
        self._disk.write(self.path, text, replacing=self._saved)

    def _key(self, finding: Finding) -> _Key:
        return shown(finding.path, parent(self.path)), finding.rule, finding.severity, fingerprint(finding)

    def _parse(self, saved: bytes) -> Counter[_Key]:
        try:
            data = json.loads(saved)
            if data["version"] != _VERSION:
                raise BaselineError(
                    self.path, f"is a baseline of version {data['version']}", "Upgrade skill-lsp."
                )
            counts: Counter[_Key] = Counter()
            for row in data["findings"]:
                counts[row["path"], row["rule"], row["severity"], row["fingerprint"]] += row["count"]
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            reason = f"it has no {error}" if isinstance(error, KeyError) else error
            raise BaselineError(self.path, f"is not a baseline ({reason})", "Fix it, or delete it.") from None
        return counts


def _one_for_each_entry(findings: Iterable[Finding]) -> Iterable[Finding]:
    distinct = {
        (f.path, f.line, f.rule, f.severity) if f.rule in _ONE_ENTRY_PER_LINE else index: f
        for index, f in enumerate(findings)
    }
    return distinct.values()


def _accepting_severities(finding: Finding) -> tuple[Severity, ...]:
    """An entry accepts a finding unless that has become more severe for a chosen target."""
    ranks = (SEVERITIES.index(verdict.severity) for verdict in finding.verdicts if verdict.is_chosen)
    return SEVERITIES[: min(ranks, default=len(SEVERITIES)) + 1]


def fingerprint(finding: Finding) -> str:
    import hashlib

    line = finding.snippet.text
    if finding.path.endswith(".json"):
        # The comma comes and goes with the next line.
        line = line.rstrip().removesuffix(",")
    words = [finding.field or "", *line.split()]
    return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:16]
