"""A signed-in crawl follows no link that logs out, deletes or cancels, and reads the pages about doing so."""

import pytest
from sites import links, page

import sitegraph

ACTING = """
<a href="/1" onclick="return confirm('Sure?')">x</a> <a href="/2" data-confirm="Sure?">x</a>
<a href="/3" data-method="DELETE">x</a> <a href="/4" data-turbo-method="post">x</a> <a href="/5" hx-delete="/5">x</a>
<a href="/i.php?delete_id=2">x</a> <a href="/i.php?mode=delete&id=1">x</a> <a href="/i.php?removeUser=3">x</a>
<a href="/i.php?accion=eliminar">x</a> <a href="/del.php?id=4">x</a> <a href="/item/delete/5.html">x</a>
<a href="/orders/6/cancel">x</a> <a href="/subscription/cancel">x</a> <a href="/cancel_order.php">x</a>
<a href="/users/7/ban">x</a> <a href="/beitrag/8/l%C3%B6schen">x</a> <a href="/konto-loeschen">x</a>
<a href="/abmelden">x</a> <a href="/déconnexion">x</a> <a href="/cerrar_sesion">x</a> <a href="/salir">x</a>
<a href="/6">Se déconnecter</a> <a href="/7">Выйти</a> <a href="/8">ログアウト</a> <a href="/9">🗑 Supprimer</a>
<a href="/10">Beitrag löschen</a> <a href="/11">删除</a> <a href="/12">삭제</a> <a href="/o?id=13">Cancel order</a>
<a href="/14">Удалить запись</a> <a href="/15">Çıkış yap</a> <a href="/16">Usuń</a> <a href="/17">Đăng xuất</a>
"""
READING = {
    "/sql-delete.html": "DELETE",
    "/docs/commands/delete": "Delete",
    "/help/cancel-order": "Cancel order",
    "/blog/how-to-cancel-your-subscription": "Cancel your subscription",
    "/blog/delete-your-old-account-safely": "Delete your account",
    "/cancellation-policy": "Cancellation policy",
    "/orders/6": "Cancel",
    "/search?q=delete": "Results",
    "/playa-del-carmen?page=2": "Playa del Carmen",
    "/del-mar/": "Del Mar",
    "/silver/banners?delivery=1": "Silver",
}


def test_acting_links_are_left_and_pages_about_acting_are_read(serve):
    reading = "".join(f'<a href="{href}" data-method="get">{text}</a>' for href, text in READING.items())
    url = serve({"/": page(ACTING + reading), "*": lambda _: page()})
    sitegraph.crawl(url, cookie="sid=abc")
    assert {path for path in url.paths if "sitemap" not in path} == {"/", "/robots.txt", *READING}


@pytest.mark.parametrize("first_limit", [100, 2])
def test_one_link_that_says_so_is_enough(serve, tmp_path, first_limit):
    url = serve({"/": links("/a", "/b", "/7"), "/a": page('<a href="/7" data-confirm="?">x</a>'), "*": page()})
    controls = {"cookie": "sid=abc", "concurrency": 1}
    sitegraph.crawl(url, save=tmp_path / "c.db", **controls, max_pages=first_limit)
    site = sitegraph.crawl(url, resume=tmp_path / "c.db", **controls, max_pages=100)
    assert "/7" not in url.paths and site.skipped[url + "7"] == "possible-action"
