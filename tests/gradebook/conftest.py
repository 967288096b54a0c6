from tests.batch.conftest import desk  # noqa: F401
