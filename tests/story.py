"""The shop before and after one commit that holds each kind of drift."""

import re

from tests.scratch import SHOP

TOOLS = "src/edge-mcp/tools"


def shop_files():
    paths = [*SHOP.glob("*.json"), *SHOP.glob("src/**/*.ts"), SHOP / "index.html"]
    files = {path.relative_to(SHOP).as_posix(): path.read_bytes() for path in paths}
    files["tsconfig.json"] = b'{\n  "compilerOptions": { "paths": { "#/*": ["./src/*"] } }\n}\n'
    return swapped(files, "'../../store/cart'", "'#/store/cart'")


def drifted(files):
    """A rename, a move, a new enum value, a lost feature and a change of behaviour."""
    files = {p: data for p, data in files.items() if not p.endswith("/wishlist.ts")}
    app = {path: data for path, data in files.items() if not path.startswith(TOOLS)}
    app["src/main.ts"] = re.sub(rb".*wishlist.*\n", b"", app["src/main.ts"])
    files = {path: data for path, data in files.items() if path not in app}
    app = swapped(app, "addLine", "addItem")
    app = swapped(app, "store/orders", "store/purchases")
    app = swapped(app, "'tea' | 'gear'", "'tea' | 'gear' | 'cocoa'")
    return files | swapped(app, "line.productId !== productId", "line.quantity > 1")


def swapped(files, old, new):
    return {
        path.replace(old, new): data and data.replace(old.encode(), new.encode())
        for path, data in files.items()
    }


BEFORE = shop_files()
AFTER = dict.fromkeys(BEFORE) | drifted(BEFORE)


def story(repo, style=dict):
    return repo.commit(style(BEFORE)).commit(style(AFTER))
