import os
import subprocess
import sys

from tests.scratch import PROJECT


def test_the_demo_repairs_without_a_model_even_where_there_is_a_key():
    key = {"ANTHROPIC_API_KEY": "dummy-key", "ANTHROPIC_BASE_URL": "http://127.0.0.1:9"}
    command = [sys.executable, PROJECT / "examples/demo.py"]
    done = subprocess.run(command, env=os.environ | key, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    report, diff = done.stdout.partition("$ edge-mcp generate")[2].split("$ git diff")
    assert "no model ran" in report
    assert "review[new-operation]" in report
    assert "To apply it: edge-mcp generate --engine builtin --unsafe --only wishlist.add" in report
    assert "emptyCart" in report
    for line in (
        "+import { addItem } from '../../store/cart';",
        "+import { placeOrder } from '../../checkout/orders';",
        "+        enum: ['coffee', 'tea', 'equipment', 'gifts'],",
        "-  name: 'wishlist.add',",
        "-  wishlistAdd,",
    ):
        assert line in diff
