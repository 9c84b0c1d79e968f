"""Archives and workbooks, made byte by byte."""

import io
import struct
import tarfile
import zipfile

FAR = object()  # in an ods sheet, a jump to its far corner


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(name, content):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        (member := tarfile.TarInfo(name)).size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def ods(**sheets):
    def cell(value):
        if value is FAR:
            gap = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
            return f'</table:table-row>{gap}<table:table-row><table:table-cell table:number-columns-repeated="16000"/>'
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        return f'<table:table-cell office:value-type="{kind}"><text:p>{value}</text:p></table:table-cell>'

    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + "</table:table>"
        for name, rows in sheets.items()
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": f"<d>{tables}</d>"})


def xlsx(cells, extra="", relations=""):
    """One sheet, from a dict such as {"A1": "text"}."""
    rows = "".join(
        f'<row r="{at.lstrip("ABCDFX")}"><c r="{at}" t="inlineStr"><is><t>{text}</t></is></c></row>'
        for at, text in cells.items()
    )
    related = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def relation(kind, target):
        return f'<Relationships><Relationship Id="r1" Type="{related}/{kind}" Target="{target}"/></Relationships>'

    return zipped({
        "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{related}"><sheets><sheet name="Old" r:id="r1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/sheet1.xml"),
        "xl/worksheets/sheet1.xml": f'<worksheet xmlns:r="{related}"><sheetData>{rows}</sheetData>{extra}</worksheet>',
        "xl/worksheets/_rels/sheet1.xml.rels": relation("hyperlink", relations),
    })  # fmt: skip


def xls(*cells):
    """One sheet with /a in each of these rows and columns, as a compound file of 512-byte sectors."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def entry(name, kind, child, start, size):
        name = (name + "\0").encode("utf-16-le")
        return struct.pack("<64sHBBiii36xiQ", name, len(name), kind, 1, -1, -1, child, start, size)

    book = record(0x809, struct.pack("<HH12x", 0x600, 5)) + record(0x85, struct.pack("<IHBB", 37, 0, 1, 0) + b"S")
    book += record(0x0A) + record(0x809, struct.pack("<HH12x", 0x600, 16))
    book += b"".join(record(0x204, struct.pack("<HHHHB", *at, 0, 2, 0) + b"/a") for at in cells) + record(0x0A)
    fields = (0x3E, 3, 0xFFFE, 9, 6, 1, 1, 4096, -2, 0, -2, 0, 0, *[-1] * 108)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H10xii4x114i", *fields)
    chains = struct.pack("<128i", -3, -2, *range(3, 10), -2, *[-1] * 118)
    entries = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    return header + chains + entries.ljust(512, b"\0") + book.ljust(4096, b"\0")


def xlsb(*cells):
    """Only as much as tells where its cells lie."""
    sheet = b"".join(struct.pack("<BBI13xBBI8x", 0, 17, row, 2, 12, column) for row, column in cells)
    return zipped({"xl/workbook.bin": "", "xl/worksheets/sheet1.bin": b"\x91\x01\0" + sheet})
