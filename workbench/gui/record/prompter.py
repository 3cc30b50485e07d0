"""Taking a speaker through a sitting: when a take begins and ends, and which prompt comes next."""

from collections import deque
from statistics import median
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from workbench.audio.capture import ZEROS_MESSAGE, Microphone
from workbench.corpus.scripts import Slot
from workbench.corpus.sittings import Sitting, slot_of
from workbench.gui.record import feedback
from workbench.gui.record.listener import Listener
from workbench.gui.session import Session
from workbench.store.project import Project
from workbench.store.spool import Spool

if TYPE_CHECKING:
    from workbench.store.takes import Take

MANUAL, HANDS_FREE, FREE = MODES = ("Manual", "Hands-free", "Free recording")

PRE_ROLL_S, LEAST_PRE_ROLL_S = 0.5, 0.3  # before the go signal; takes never overlap, so the signal may have to wait
TAIL_S = 0.5  # after the key that stops a take
WORD_PAUSE_S, SENTENCE_PAUSE_S = 0.7, 1.5  # the silence that ends a hands-free take
PATIENCE_S, LONGEST_HANDS_FREE_S, LONGEST_S = 10, 50, 1800
BAD_IN_A_ROW = 3
BACKGROUND_CHANGE_DB = 15


class Prompter(QObject):
    changed = Signal()
    told = Signal(str, bool)  # a message, and whether it is bad news

    def __init__(self, session: Session, listener: Listener) -> None:
        super().__init__(listener)
        self.session, self.listener = session, listener
        self.mode = MANUAL
        self.sitting: Sitting | None = None
        self.index: int | None = None  # of the slot that is being asked for
        self.reviewed: Slot | None = None  # whose takes Listen, Keep and Retake refer to
        self.running = False  # a take is under way, or will begin as soon as it can
        self.go = False  # the speaker has the signal
        self.spool: Spool | None = None
        self.span = (0, 0)  # of the latest take, in the microphone's samples
        self._go_at = 0
        self._pending: list[Spool] = []  # ended, and not yet in the project
        self._good: deque[Take] = deque(maxlen=9)
        self._bad_in_a_row = 0
        listener.ticked.connect(self._tick)
        listener.closing.connect(self._microphone_closing)
        session.tokens_changed.connect(self._tokens_changed)

    @property
    def slot(self) -> Slot | None:
        return None if self.mode == FREE or not self.sitting or self.index is None else self.sitting.slots[self.index]

    @property
    def checking(self) -> list[Slot | None]:
        """The slots of this sitting whose takes are on their way into the project."""
        place = self.sitting and (self.sitting.speaker, self.sitting.session)
        return [slot_of(s.token) for s in self._pending if (s.token.speaker, s.token.session) == place]

    def sit(self, sitting: Sitting | None, mode: str) -> None:
        """Carry on from where this sitting stopped."""
        self.pause()
        self.sitting, self.mode, self.index, self.reviewed = sitting, mode, None, None
        self._good.clear()
        if sitting and mode != FREE:
            latest = sitting.latest
            self.reviewed = None if latest is None else sitting.slots[latest]
            self.index = sitting.next_from(latest or 0, self.checking)
        self.changed.emit()

    def start(self) -> None:
        if self.sitting and (self.slot or self.mode == FREE):
            self.running, self._bad_in_a_row = True, 0
            self.listener.open()
            if self.listener.ready:
                self._tick()
            self.changed.emit()

    def stop(self) -> None:
        if self.go and self.mode != HANDS_FREE:
            self.running = False
            self._end(finished=True, tail_s=TAIL_S)
        else:
            self.pause()

    def pause(self) -> None:
        """What has been said of an unfinished prompt is kept, and the prompt is asked again."""
        self.running = False
        if self.spool:
            self._end(finished=self.mode == FREE and self.go and not self._microphone.error)
        self.changed.emit()

    def move_to(self, index: int) -> None:
        if self.sitting and self.mode != FREE:
            self.pause()
            self.index = min(max(index, 0), len(self.sitting.slots) - 1)
            self.reviewed = self.slot
            self.changed.emit()

    @property
    def _microphone(self) -> Microphone:
        assert self.listener.microphone
        return self.listener.microphone

    def _tokens_changed(self) -> None:
        if self.sitting:
            self.sitting.update(self.session.tokens)
            self._find_what_is_left()
            self.changed.emit()

    def _find_what_is_left(self) -> None:
        if self.sitting and self.mode != FREE and self.index is None and not self.checking:
            self.index = self.sitting.next_from(0)
            self.running = self.running and self.index is not None

    def _microphone_closing(self) -> None:
        self.pause()
        self.span = (0, 0)

    def _tick(self) -> None:
        if not self.spool:
            if self.running and (self.slot or self.mode == FREE):
                self._begin()
            return
        seconds = (self._microphone.position - self._go_at) / self._microphone.rate
        if self.spool.error:
            self.pause()
        elif not self.go:
            if seconds >= 0:
                self.go = True
                self.changed.emit()
        elif self.mode == HANDS_FREE:
            self._listen_for_the_end(self.spool.start, seconds)
        elif seconds > LONGEST_S:  # a free recording goes on in a new token, without a gap
            self.running = self.mode == FREE
            self._end(finished=True)
            if self.running:
                self._begin(at_once=True)

    def _listen_for_the_end(self, start: int, seconds: float) -> None:
        assert self.sitting
        usual_peak_db = median(take.verdict.peak_db for take in self._good) if self._good else -120.0
        silence = self.listener.silence_since_speech(start, usual_peak_db)
        pause_s = WORD_PAUSE_S if self.sitting.script.words else SENTENCE_PAUSE_S
        if silence is not None and silence >= pause_s:
            self._end(finished=True)
        elif seconds > (PATIENCE_S if silence is None else LONGEST_HANDS_FREE_S):
            nothing = ZEROS_MESSAGE if self._microphone.sounded <= start else feedback.NOTHING_HEARD
            self._pause_because(nothing if silence is None else feedback.NO_PAUSE)

    def _begin(self, *, at_once: bool = False) -> None:
        microphone, project = self._microphone, self.session.project
        assert self.sitting and project
        start = max(microphone.position - round(PRE_ROLL_S * microphone.rate), self.span[1])
        self._go_at = max(microphone.position, start + round(LEAST_PRE_ROLL_S * microphone.rate))
        self.go, self.span = at_once or self._go_at == microphone.position, (start, start)
        token = self.sitting.new_token(self.slot, microphone.rate, microphone.name)
        self.spool = Spool(project.path, token, microphone, start)
        self.changed.emit()

    def _end(self, *, finished: bool, tail_s: float = 0) -> None:
        spool, sitting = self.spool, self.sitting
        assert spool and sitting
        # Before the go signal nobody was asked to speak, so nothing is kept.
        stop = self._microphone.position + round(tail_s * self._microphone.rate) if self.go else spool.start
        spool.end(stop, finished=finished)
        self.spool, self.go, self.span = None, False, (spool.start, stop)
        self._pending.append(spool)
        self.session.change(
            "",
            lambda project, _: _commit(spool, project),
            lambda take: self._committed(spool, sitting, take),
            failed=lambda message: self._failed(spool, message),
        )
        if finished:
            self.reviewed = self.slot
            if self.slot and self.index is not None:
                self.index = sitting.next_from(self.index + 1, self.checking)
        self.changed.emit()

    def _committed(self, spool: Spool, sitting: Sitting, take: "Take | None") -> None:
        self._pending.remove(spool)
        if spool.error:
            self._pause_because(spool.error)
        elif take and sitting is self.sitting:
            self._heed(take, slot_of(spool.token))
        self._find_what_is_left()
        self.changed.emit()

    def _heed(self, take: "Take", slot: Slot | None) -> None:
        faults, background = take.verdict.faults, take.verdict.background_db
        if "interrupted" in faults:
            self.reviewed = slot if take.token and not self.running else self.reviewed
            return
        self.told.emit(feedback.on_take(take, slot), bool(faults))
        self._bad_in_a_row = self._bad_in_a_row + 1 if faults else 0
        earlier = [good.verdict.background_db for good in self._good]
        if self.mode == HANDS_FREE and self.running and self._bad_in_a_row >= BAD_IN_A_ROW:
            self._pause_because(f"Paused after {BAD_IN_A_ROW} bad takes in a row. {feedback.on_take(take, slot)}")
        elif not faults and len(earlier) >= 2 and abs(background - median(earlier)) > BACKGROUND_CHANGE_DB:
            self._good.clear()
            self.told.emit(feedback.BACKGROUND_CHANGED.format(background - median(earlier)), True)
            if self.mode == HANDS_FREE:
                self.pause()
        elif not faults:
            self._good.append(take)

    def _failed(self, spool: Spool, message: str) -> None:
        self._pending.remove(spool)
        self.listener.close()
        self.session.failed.emit(f"{message}\nThe take stays beside the project, and is added when it is next opened.")
        self.changed.emit()

    def _pause_because(self, message: str) -> None:
        self.pause()
        self.told.emit(message, True)


def _commit(spool: Spool, project: Project) -> "Take | None":
    from workbench.store.takes import commit_take  # numba takes long to import

    path = spool.wait()
    return commit_take(project, path) if path else None
