"""Break the example shop's tools in a scratch repository, and watch `edge-mcp generate` mend them.

It calls no model unless ENGINE names one, as in `make demo ENGINE=anthropic`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from edge_sync import git

SHOP = Path(__file__).parent / "shop"
# The demo's commits need no identity, signing key or hook of yours.
GIT_ENV = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_NAME": "Demo" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "demo@example.invalid" for who in ("AUTHOR", "COMMITTER")},
}


def replace(path: Path, old: str, new: str) -> None:
    text = path.read_text("utf-8")
    if old not in text:
        sys.exit(f"the demo expects {old!r} in {path.name}; examples/shop has changed")
    path.write_text(text.replace(old, new), "utf-8", newline="\n")


def rename_a_function(src: Path) -> None:
    """addLine is renamed to addItem"""
    for file in ("store/cart.ts", "ui/cart.ts"):
        replace(src / file, "addLine", "addItem")


def move_a_file(src: Path) -> None:
    """store/orders.ts moves to checkout/"""
    (src / "checkout").mkdir()
    moved = (src / "store/orders.ts").rename(src / "checkout/orders.ts")
    replace(moved, "from './", "from '../store/")
    for file in ("ui/cart.ts", "ui/orders.ts"):
        replace(src / file, "../store/orders", "../checkout/orders")


def change_an_enum(src: Path) -> None:
    """the category 'gear' gives way to 'equipment' and 'gifts'"""
    replace(src / "store/catalog.ts", "| 'gear'", "| 'equipment' | 'gifts'")
    replace(src / "store/catalog.ts", "'gear'", "'equipment'")


def remove_a_feature(src: Path) -> None:
    """the wishlist is removed"""
    for file in ("store/wishlist.ts", "ui/wishlist.ts"):
        (src / file).unlink()
    lines = (src / "main.ts").read_text("utf-8").splitlines(keepends=True)
    kept = "".join(line for line in lines if "wishlist" not in line)
    (src / "main.ts").write_text(kept, "utf-8", newline="\n")


def add_an_operation(src: Path) -> None:
    """the cart gets an "Empty" button, which calls the new emptyCart"""
    anchor = "/** Take a product out"
    operation = "/** Take everything out of the cart. */\nexport function emptyCart(): Cart {\n"
    replace(src / "store/cart.ts", anchor, f"{operation}  return setLines([]);\n}}\n\n{anchor}")
    replace(src / "ui/cart.ts", "getCart, onCartChange", "emptyCart, getCart, onCartChange")
    button = "el('button', { onclick: () => emptyCart() }, 'Empty')"
    replace(src / "ui/cart.ts", "total, checkoutForm()", f"total, {button}, checkoutForm()")


CHANGES = (rename_a_function, move_a_file, change_an_enum, remove_a_feature, add_an_operation)


def commit(shop: Path, message: str) -> None:
    git.run(shop, "add", "-A", env=GIT_ENV)
    git.run(shop, "commit", "-m", message, env=GIT_ENV)


def edge_mcp(shop: Path, *args: str) -> int:
    print(f"\n$ edge-mcp {' '.join(args)}", flush=True)
    return subprocess.run([sys.executable, "-m", "edge_sync", *args], cwd=shop).returncode


def demo(shop: Path, engine: str) -> int:
    shutil.copytree(SHOP, shop, ignore=shutil.ignore_patterns("node_modules", "dist"))
    git.run(shop, "init", env=GIT_ENV)
    commit(shop, "Open the shop")
    print("One commit changes a copy of examples/shop, and forgets its tools:")
    for change in CHANGES:
        change(shop / "src")
        print(f"  - {change.__doc__}")
    commit(shop, "Rework the shop")
    edge_mcp(shop, "check")
    code = edge_mcp(shop, "generate", "--engine", engine)
    if code == 1:  # deleting a tool needs someone's yes
        code = edge_mcp(
            shop, "generate", "--engine", "builtin", "--unsafe", "--only", "wishlist.add"
        )
    git.run(shop, "add", "--intent-to-add", ".", env=GIT_ENV)  # so that new tools are in the diff
    print("\n$ git diff")
    print(git.run(shop, "diff", "HEAD", "--unified=1", env=GIT_ENV).decode())
    return code


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        sys.exit(demo(Path(scratch, "shop"), os.environ.get("ENGINE") or "builtin"))
