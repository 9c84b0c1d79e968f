"""Real nginx and Apache on loopback, serving a folder with a file of redirect rules."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pytest

_MODULES = Path("/usr/lib/apache2/modules")
_NGINX = """
daemon off; master_process off; pid {work}/pid; events {{}}
http {{
  access_log off; client_body_temp_path {work}; proxy_temp_path {work}; fastcgi_temp_path {work};
  uwsgi_temp_path {work}; scgi_temp_path {work};
  include {work}/rules;
  server {{
    listen 127.0.0.1:{port}; root {work}/root;
    if ($moved_to) {{ return 301 $moved_to; }}
    location /app/ {{ try_files $uri /app/index.php; }}
  }}
}}"""
_APACHE = """
ServerName localhost
Listen 127.0.0.1:{port}
PidFile {work}/pid
ErrorLog {work}/log
DocumentRoot {work}/root
<Directory {work}/root>
  AllowOverride All
</Directory>
"""
_FRONT_CONTROLLER = "RewriteEngine On\nRewriteRule ^app/(?!index) /app/index.php [L]\n"


@contextmanager
def running(kind, work, rules, files=()):
    """`kind` is nginx, apache or htaccess. Gives a function from a path to its status and location.

    As under WordPress, every path in /app/ is served by /app/index.php.
    """
    name = "nginx" if kind == "nginx" else "apache2"
    program = shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin") or pytest.skip(f"no {name}")
    for file in ("index.html", "app/index.php", *files):
        (work / "root" / file).parent.mkdir(parents=True, exist_ok=True)
        (work / "root" / file).write_text("live")
    (work / "rules").write_bytes(rules)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    if kind == "nginx":
        config, flags = _NGINX.format(work=work, port=port), ["-e", work / "log", "-c"]
    else:
        modules = ("mpm_prefork", "authz_core", "dir", "rewrite")
        config = "".join(f"LoadModule {each}_module {_MODULES}/mod_{each}.so\n" for each in modules)
        config += _APACHE.format(work=work, port=port) + (f"Include {work}/rules\n" if kind == "apache" else "")
        (work / "root" / ".htaccess").write_bytes((rules if kind == "htaccess" else b"") + _FRONT_CONTROLLER.encode())
        flags = ["-X", "-d", work, "-f"]
    (work / "config").write_text(config)
    server = subprocess.Popen([program, *flags, work / "config"], stderr=subprocess.PIPE, start_new_session=True)

    def ask(path):
        connection = HTTPConnection("127.0.0.1", port, timeout=30)
        connection.request("GET", path, headers={"Host": "site.example"})
        with connection.getresponse() as response:
            location = response.headers.get("Location", "")
        connection.close()
        return response.status, location.removeprefix("http://site.example").removeprefix(f":{port}")

    try:
        while not (work / "pid").exists():  # which both write once they listen
            assert server.poll() is None, server.stderr.read()
            time.sleep(0.01)
        yield ask
        assert b"warn" not in (work / "log").read_bytes()
    finally:
        server.kill()
        server.communicate()
