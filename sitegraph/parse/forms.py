"""Sign-in forms."""

import turbohtml


def hidden_fields(body: bytes, names: set[str], *, with_password: bool = False) -> list[tuple[str, str]] | None:
    """The hidden inputs, such as CSRF tokens, of the form that has most of these fields. None if none has."""
    for form in turbohtml.parse(body).select("form"):
        fields = [
            (field.attr("name") or "", (field.attr("type") or "").lower(), field.attr("value") or "")
            for field in form.select("input[name]")
        ]
        types = [kind for name, kind, _ in fields if name in names]
        if 2 * len(types) > len(names) and ("password" in types or not with_password):
            return [(name, value) for name, kind, value in fields if kind == "hidden"]
    return None


def is_sign_in_page(body: bytes, unless_titled: str | None) -> bool:
    """Whether a page asks for a password, and is not the page of that title, which may always have."""
    page = turbohtml.parse(body)
    title = " ".join(element.text.split()) if (element := page.find("title")) else None
    return title != unless_titled and page.select_one("input[type=password i]") is not None
