import pytest

from tests.plugins.sent import sent


@pytest.mark.parametrize(
    ("body", "method"),
    [("request.post('/n').send({ id })", "post"), ("request.del('/n').use(sign)", "delete")],
)
def test_a_request_is_read_once_from_the_step_that_names_its_method(repo, body, method):
    (message,) = sent(repo, "import request from 'superagent';", body)
    assert (message.method, message.text) == (method, "/n")
