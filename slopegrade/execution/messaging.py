"""What both ends of the Jupyter connection share."""

import logging
from typing import Any

from jupyter_client.session import Session

SILENT = logging.Logger("silent", logging.CRITICAL)


class DatelessSession(Session):
    """Parsing the dates in the headers would take most of a message's time."""

    def msg_header(self, msg_type: str) -> dict[str, Any]:
        return {"msg_id": self.msg_id, "msg_type": msg_type, "username": "", "session": self.session, "version": "5.4"}
