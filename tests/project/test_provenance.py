from pathlib import Path

import pytest
from repairforge.project.provenance import license_named_by, public_address

APACHE = (Path(__file__).parents[2] / "LICENSE").read_text()
MIT = "Permission is hereby granted, free of charge,\r\nto any person obtaining a copy"


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"LICENSE": APACHE, "NOTICE": MIT}, "Apache-2.0"),
        ({"COPYING": f"{MIT}\n\nParts are under:\n{APACHE}"}, "MIT AND Apache-2.0"),
        ({"LICENSE": "All rights reserved."}, "LicenseRef-other"),
        ({}, None),
    ],
)
def test_a_licence_is_named_by_its_words(files, name):
    assert license_named_by(files) == name


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("https://ann:t0/k@en@example.org/a/b.git?token=1", "https://example.org/a/b.git"),
        ("git@example.org:a/b.git", "ssh://example.org/a/b.git"),
        ("/home/ann/b.git", ""),
        ("file:///home/ann/b.git", ""),
        ("../b", ""),
    ],
)
def test_an_address_has_no_credential_and_no_local_path(remote, address):
    assert public_address(remote) == address
