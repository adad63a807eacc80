"""Make a zip of some files, in memory."""

import io
import zipfile
from collections.abc import Mapping


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Zip files, given by their paths within the zip. The same files give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            with_a_fixed_date = zipfile.ZipInfo(name)
            archive.writestr(with_a_fixed_date, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()
