"""Paths in the example shop, and tools to add to it."""

TOOLS = "src/edge-mcp/tools"
CART_ADD = f"{TOOLS}/cart-add.ts"
CHECKOUT = f"{TOOLS}/checkout-place-order.ts"
NEW = f"{TOOLS}/cart-view.ts"
REGISTRAR = f"{TOOLS}/index.ts"


def tool(name="cart.view", call="getCart()", source="../../store/cart", hints="readOnlyHint: true"):
    imported = f"import {{ {call.partition('(')[0]} }} from '{source}';\n\n" if source else ""
    return f"""{imported}export const tool = {{
  name: '{name}',
  description: 'Show the cart.',
  inputSchema: {{ type: 'object', properties: {{}} }},
  annotations: {{ {hints} }},
  async execute() {{
    return {call};
  }},
}};
"""


def rename_add_line(shop):
    for file in ("src/store/cart.ts", "src/ui/cart.ts"):
        shop.replace(file, "addLine", "addItem")
    return shop.commit()


def remove_the_wishlist(shop):
    lines = shop.read("src/main.ts").splitlines(keepends=True)
    main = "".join(line for line in lines if "wishlist" not in line)
    shop.commit({"src/main.ts": main, "src/store/wishlist.ts": None, "src/ui/wishlist.ts": None})
