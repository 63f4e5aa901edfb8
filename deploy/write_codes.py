"""usage: write_codes.py > appliance/language/codes.toml. Needs Babel, which is too large for the service to load."""

import json
import re
from collections.abc import Iterator

from babel import Locale
from babel.core import get_cldr_version, get_global
from babel.numbers import get_territory_currencies

LOCALES = (Locale("en"), Locale("zh"), Locale("zh", script="Hant"))
# CLDR names these, but ISO 3166-1 has not assigned them.
NO_COUNTRIES = {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ"}
# What people say in place of CLDR's names. "Dollars" and "pesos" name no one currency, so they are not here.
EVERYDAY = {
    "AE": "UAE", "AU": "澳洲", "BA": "Bosnia", "CI": "Ivory Coast", "CZ": "Czech Republic",
    "GB": "UK, U.K., Britain, England, Scotland", "HK": "Hong Kong, 香港, 中国香港", "ID": "印尼", "KR": "Korea",
    "MO": "Macao, Macau, 澳门, 中国澳门", "NL": "Holland", "SA": "沙特", "TR": "Turkey", "TW": "中国台湾",
    "US": "USA, U.S.",
    "AED": "UAE dirham", "AUD": "Aussie dollar, 澳元, 澳币", "BRL": "reais", "CAD": "加元, 加币",
    "CHF": "瑞郎", "CNY": "yuan, renminbi, RMB", "DKK": "Danish kroner", "GBP": "sterling, quid", "HKD": "港币",
    "HUF": "forint", "IDR": "rupiah, 印尼盾", "ILS": "shekel", "JPY": "yen, 日币", "KRW": "Korean won, 韩币",
    "MYR": "ringgit, 马币", "NGN": "naira", "NOK": "Norwegian kroner", "NZD": "纽币", "PLN": "zloty",
    "SEK": "Swedish kronor", "SGD": "新币", "THB": "baht", "TWD": "台币", "UAH": "hryvnia",
    "USD": "U.S. dollar, American dollar, 美金",
    "bn": "Bengali", "de": "德文", "en": "英文", "es": "西班牙文", "fa": "Farsi", "fr": "法文", "ja": "日文",
    "ko": "韩文", "ru": "俄文", "zh": "Mandarin, 汉语, 普通话",
}  # fmt: skip
# Postal abbreviations of the United States and Canada, which Babel lacks.
STATES = """AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut, DE Delaware,
    DC District of Columbia, FL Florida, GA Georgia, HI Hawaii, ID Idaho, IL Illinois, IN Indiana, IA Iowa, KS Kansas,
    KY Kentucky, LA Louisiana, ME Maine, MD Maryland, MA Massachusetts, MI Michigan, MN Minnesota, MS Mississippi,
    MO Missouri, MT Montana, NE Nebraska, NV Nevada, NH New Hampshire, NJ New Jersey, NM New Mexico, NY New York,
    NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma, OR Oregon, PA Pennsylvania, RI Rhode Island,
    SC South Carolina, SD South Dakota, TN Tennessee, TX Texas, UT Utah, VT Vermont, VA Virginia, WA Washington,
    WV West Virginia, WI Wisconsin, WY Wyoming, AB Alberta, BC British Columbia, MB Manitoba, NB New Brunswick,
    NL Newfoundland and Labrador, NS Nova Scotia, NT Northwest Territories, NU Nunavut, ON Ontario,
    PE Prince Edward Island, QC Quebec, SK Saskatchewan, YT Yukon"""


def names(code: str, table: str) -> list[str]:
    given = [getattr(locale, table).get(code, "") for locale in LOCALES] + EVERYDAY.get(code, "").split(", ")
    spelt = (re.sub(r" \(.*\)", "", name).replace("&", "and") for name in given)
    return list(dict.fromkeys(name for name in spelt if name))


def tables() -> Iterator[tuple[str, dict[str, list[str]]]]:
    english = LOCALES[0]
    countries = sorted(code for code in english.territories if code.isalpha() and code not in NO_COUNTRIES)
    # A country that took a former one's place has that one's code as a second alias.
    former = {"BUR", "DDR", "FXX", "TMP", "YMD", "ZAR"}
    aliases = get_global("territory_aliases").items()
    long = {
        now[0]: old for old, now in aliases if re.fullmatch("[A-Z]{3}", old) and len(now) == 1 and old not in former
    }
    yield "country", {f"{code} {long[code]}": names(code, "territories") for code in countries}
    in_use = {currency for country in countries for currency in get_territory_currencies(country)}
    yield "currency", {code: names(code, "currencies") for code in sorted(in_use)}
    yield "language", {code: names(code, "languages") for code in sorted(english.languages) if len(code) == 2}
    yield "state", {code: [name] for code, name in re.findall(r"([A-Z]{2}) ([^,]+)", STATES)}


if __name__ == "__main__":
    print(f"# Written by deploy/write_codes.py from the Unicode CLDR {get_cldr_version()}; see codes.LICENSE.")
    for kind, table in tables():
        print(f"\n[{kind}]")
        for codes, said in table.items():
            print(f'"{codes}" = {json.dumps(said, ensure_ascii=False)}')
