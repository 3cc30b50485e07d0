"""The controls that say how files become tokens."""

from PySide6.QtWidgets import QDoubleSpinBox

from workbench.audio.channels import Channel
from workbench.corpus.cutting import PAUSE_S
from workbench.corpus.loading import Reading
from workbench.gui.widgets import STRETCH, Choice, holder, label, row, tooltip

CHANNELS: dict[str, Channel] = {"Automatic": None, **{f"Channel {n}": n for n in range(1, 9)}, "Mix of all": "mix"}
WHOLE, SILENCES, TIER = "One token for each file", "Cut at silences", "Cut by a TextGrid tier"


class ReadingOptions:
    def __init__(self) -> None:
        self.channel = Choice("Channel", lambda: None, CHANNELS)
        self.channel.setToolTip(tooltip("Automatic takes the first channel that is alive, or each side of a call."))
        self.cut = Choice("Cutting", self._show_details, [WHOLE, SILENCES])
        self.pause = QDoubleSpinBox(minimum=0.02, maximum=60, singleStep=0.05, value=PAUSE_S, suffix=" s")
        self.pause.setAccessibleName("Shortest pause")
        self.tier = Choice("Tier", lambda: None)
        self.tier_label = Choice("Label that the tier gives", lambda: None, ["word", "speaker", "session", "text"])
        self._pause_details = holder(row("of at least", self.pause))
        self._tier_details = holder(row(self.tier, label("whose texts give the"), self.tier_label))
        self.channel_row = holder(row(self.channel, STRETCH))
        self.cut_row = holder(row(self.cut, self._pause_details, self._tier_details, STRETCH))
        self._show_details()

    def offer_tiers(self, names: list[str]) -> None:
        """A half-typed pattern finds no files, which must not undo the choice of a tier."""
        if names:
            self.tier.fill(names)
            self.cut.fill([WHOLE, SILENCES, TIER])

    def reading(self) -> Reading:
        return Reading(
            channel=CHANNELS[self.channel.currentText()],
            tier=self.tier.currentText() if self.cut.currentText() == TIER else "",
            tier_label=self.tier_label.currentText(),
            silences=self.cut.currentText() == SILENCES,
            pause_s=self.pause.value(),
        )

    def _show_details(self) -> None:
        self._pause_details.setVisible(self.cut.currentText() == SILENCES)
        self._tier_details.setVisible(self.cut.currentText() == TIER)
