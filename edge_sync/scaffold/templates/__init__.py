"""Example files to start `scaffold` from."""

from pathlib import Path

from edge_sync.errors import EdgeError

TEMPLATES = {
    "crud-api": "Create, read, update and delete tasks",
    "search": "Search with filters, sorting and pages",
    "form-handler": "Send a contact form and book an appointment",
    "data-transformer": "Convert and format data",
}


def write_template(name: str, folder: str | Path = ".") -> Path:
    if name not in TEMPLATES:
        raise EdgeError(f"there is no template {name}; choose from {', '.join(TEMPLATES)}")
    path = Path(folder, f"{name}.ts")
    try:
        with path.open("xb") as file:
            file.write(Path(__file__).with_name(path.name).read_bytes())
    except FileExistsError:
        raise EdgeError(f"{path} exists already; move it, or use another folder") from None
    return path
