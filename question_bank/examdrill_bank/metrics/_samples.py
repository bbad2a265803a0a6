"""What a problem says of a table too small to have a believable share of positives."""

from collections.abc import Mapping

from examdrill.author import Exact, Page, exact
from examdrill_bank.common.scenarios.scored_cases import SETTINGS, SettingName


def note_rich_sample(page: Page, setting: SettingName, outcomes: Mapping[str, Exact]) -> None:
    s = SETTINGS[setting]
    if setting != "general" and float(exact.mean(outcomes.values())) > float(s.target.typical[1]):
        page.say(f"Positives are more common in this sample than among {s.cases} in general.")
