"""Tokens are put together from parts, so that no scanner takes this file for a leak."""

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from repairforge.project.credentials import (
    CANDIDATE,
    credentials_in,
    credentials_in_file,
    credentials_in_macro,
    home_folders_in,
)

RANDOM = "q7Zr2LmX9vKd4TbN8sWc1YhF6gJp3AeU5oRi"


@pytest.mark.parametrize(
    "text",
    [
        f'push("ghp_{RANDOM}");',
        f"// hf_{RANDOM}",
        f"id = AKIA{RANDOM.upper()[:16]}",
        f"sk-ant-api03-{RANDOM}",
        f'"Authorization: Bearer {RANDOM}"',
        f'"-----BEGIN RSA PRIVATE KEY-----\\n"\n"{RANDOM}{RANDOM}\\n"',
        '#define DB_URL "postgres://app:hunter22@db/prod"',
        '#define WIFI_PASSWORD "open sesame"',
        '#  define MQTT_PASS \\\n  "swordfish"',
        'static const char kAdminPassword[] = "Tr0ub4dor";',
        f'std::string token("{RANDOM}");',
        '{"api_key": "live-93ka71"}',
        f"export DEPLOY_TOKEN={RANDOM}",
        "uint8_t private_key[] = {" + ", ".join(map(hex, range(40, 200, 10))) + "};",
    ],
)
def test_a_credential_is_found_and_arrow_would_pass_it_on(text):
    assert list(credentials_in(text))
    assert pc.match_substring_regex(pa.array([text]), CANDIDATE)[0].as_py()


@pytest.mark.parametrize(
    "text",
    [
        'const char *token = "identifier";',
        'std::string key = "0123456789abcdef0123456789abcdef";',
        '#define TOKEN_EOF "end of file"',
        '#define ENV_PASSWORD "PGPASSWORD"',
        '#define OPT_PASSWORD "--password"',
        '#define PEM_STRING_ECPRIVATEKEY "EC PRIVATE KEY"',
        'printf("Enter the password: "); char password[] = "letmein";',
        'password = getenv("DB_PASSWORD"); read_secret("/run/secrets/db");',
        'strstr(pem, "-----BEGIN PRIVATE KEY-----");',
        'url = "https://user:password@example.com"; format = "redis://%s:%s@%s";',
        '#define API_KEY "YOUR_API_KEY_HERE"',
        "AKIA" + "IOSFODNN7EXAMPLE",
        "int hf_tcp_analysis_duplicate_ack_frame; enum { AUTH_TOKEN=0x12345678 };",
    ],
)
def test_ordinary_code_is_passed(text):
    assert list(credentials_in(text)) == []


@pytest.mark.parametrize(
    ("name", "value", "is_secret"),
    [
        ("API_TOKEN", '"plain-words"', True),
        ("DB_PASS", "swordfish", True),
        ("PIN_SECRET", "83920174", True),
        ("BUILD_ID", f'"glpat-{RANDOM}"', True),
        ("HAVE_GETPASS", "1", False),
        ("USE_SECRET", "true", False),
        ("MAX_TOKEN", "4096", False),
        ("SORT_KEY", '"name"', False),
        ("VERSION", '"1.2.3-rc1"', False),
    ],
)
def test_a_macro_is_judged_by_its_name_and_value(name, value, is_secret):
    assert any(credentials_in_macro(name, value)) == is_secret


def test_in_a_file_of_secrets_every_string_counts():
    assert any(credentials_in_file("src/device.key", '"plain-words"'))
    assert any(credentials_in_file("arduino_secrets.h", '#define SSID "the attic"'))
    assert not any(credentials_in_file("secrets.h", '#include "common.h"\n#define SSID ""'))


def test_home_folders():
    for path in ("-I/home/ada/include", '"/Users/ada/x"', "C:\\Users\\ada", "/root/x"):
        assert any(home_folders_in(path))
    assert not any(home_folders_in("src/home/page.c /home/user/x https://a.org/home/b"))
