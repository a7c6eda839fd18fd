"""Samefold, through a plan that is made once."""

from typing import Any

from case import Case
from session import Measurement, Session

from peers.base import Array, Function, InSession


class Samefold(InSession):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.version = f"{session.version} on {session.driver}"

    def function(self, case: Case) -> Function:
        plan = self.session.plan()
        return lambda *_: self.session.call("samefold_plan_run", plan, None)

    def wait(self, result: Array) -> None:
        self.session.call("samefold_plan_wait", self.session.plan(), None)

    def measure(self, case: Case) -> Measurement:
        return self.session.measure()

    def facts(self, case: Case) -> dict[str, Any]:
        """What only Samefold can say about the loaded case."""
        plan = self.session.describe_plan()
        general = None if "unchecked" in case.words else self.session.digest(general=True)
        digest = self.session.digest()
        return {
            "bytes": self.session.bytes(),
            "scratch": plan.scratch_size,
            "launches": plan.launch_count,
            "digest": digest,
            "same_bits": None if general is None else digest == general,
        }
