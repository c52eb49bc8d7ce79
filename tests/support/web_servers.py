"""nginx and Apache serving a folder on loopback, with a file of extra rules included."""

from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.support.programs import IS_ROOT, free_port, public_folder, require, running

APACHE_MODULES = ("mpm_prefork", "authz_core", "dir", "mime", "rewrite", "headers", "filter", "deflate")


class WebServer(NamedTuple):
    origin: str
    port: int


@contextmanager
def nginx(root, rules=None, port=None, maps=None):
    program, port = require("nginx"), port or free_port()
    with public_folder() as folder:
        temporary = "".join(
            f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (folder / "nginx.conf").write_text(f"""
            daemon off; master_process off; pid {folder}/pid; error_log {folder}/log;
            events {{}}
            http {{
                access_log off; keepalive_requests 100000; {temporary}
                types {{ text/html html; text/xml xml; }}
                {f"include {maps};" if maps else ""}
                server {{ listen 127.0.0.1:{port}; root "{root}"; {f"include {rules};" if rules else ""} }}
            }}""")
        with running([program, "-e", folder / "log", "-c", folder / "nginx.conf"], port):
            yield WebServer(f"http://127.0.0.1:{port}", port)


@contextmanager
def apache(root, rules=None, port=None):
    program, port = require("apache2"), port or free_port()
    modules = Path("/usr/lib/apache2/modules")
    with public_folder() as folder:
        lines = [f"LoadModule {name}_module {modules}/mod_{name}.so" for name in APACHE_MODULES]
        lines += ["User nobody", "Group nogroup"] if IS_ROOT else []
        lines += [f"Listen 127.0.0.1:{port}", "ServerName 127.0.0.1", f"PidFile {folder}/pid", f"ErrorLog {folder}/log"]
        lines += [
            "KeepAlive Off",  # or a crawl's connections wait for new processes, which come once a second
            "TypesConfig /dev/null",
            "AddType text/html .html",
            "AddType text/xml .xml",
            "DirectoryIndex index.html",
            "<Directory />",
            "AllowOverride None",  # as on Debian, so that a stray .htaccess above the root does not count
            "</Directory>",
        ]
        lines += [
            f"<VirtualHost 127.0.0.1:{port}>",
            f'DocumentRoot "{root}"',
            f"Include {rules}" if rules else "",
            "</VirtualHost>",
        ]
        (folder / "apache.conf").write_text("\n".join(lines) + "\n")
        # Apache signals its whole process group when it stops.
        with running(
            [program, "-d", folder, "-f", folder / "apache.conf", "-DFOREGROUND"], port, start_new_session=True
        ):
            yield WebServer(f"http://127.0.0.1:{port}", port)
