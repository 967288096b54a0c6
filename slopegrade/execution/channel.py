"""Messages between two processes."""

import struct
from typing import BinaryIO

LENGTH = struct.Struct("<Q")


class WireError(Exception):
    """A message is malformed or over a limit."""


class Channel:
    """Length-prefixed messages over a pair of byte streams."""

    def __init__(self, reader: BinaryIO, writer: BinaryIO) -> None:
        self.reader = reader
        self.writer = writer

    def send(self, message: bytes) -> None:
        self.writer.write(LENGTH.pack(len(message)))
        self.writer.write(message)
        self.writer.flush()

    def receive(self, limit: int = 2**40) -> bytes:
        """The next message. Raises EOFError when the other side has gone."""
        (length,) = LENGTH.unpack(self._read(LENGTH.size))
        if length > limit:
            raise WireError("a message is over the size limit")
        return self._read(length)

    def _read(self, size: int) -> bytes:
        data = self.reader.read(size)
        if len(data) < size:
            raise EOFError
        return data

    def close(self) -> None:
        self.reader.close()
        try:
            self.writer.close()
        except OSError:  # the other side has gone, with part of a message unsent
            return
