"""Numbers, dates, times and prices in characters: the way to teach first, then the others that people say.

cn2an spells each number. What is added here is which of its forms the words around it call for.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any

_VALUE = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:[.．]\d+)?"
_UNITS = {
    "km": "公里 千米", "kg": "公斤 千克", "cm": "厘米 公分", "mm": "毫米", "ml": "毫升", "m": "米", "g": "克",
    "℃": "摄氏度 度", "°C": "摄氏度 度", "°": "度", "㎡": "平方米 平米",
}  # fmt: skip
_MONEY = {"¥": "元 块 块钱", "$": "美元 美金 元 块", "€": "欧元", "£": "英镑"}
_SHARES = {"%": "百分之", "‰": "千分之"}
_UNIT = "|".join(_UNITS)
_DASH = "-－–—~～〜"
NUMBER = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?(?![\d.]\d|\d)"
    rf"|\d{{3,4}}(?:[- ]\d{{4}}){{2}}(?!\d)|0\d{{2,3}}-\d{{7,8}}"
    rf"|\d\d?[:：]\d\d(?:[{_DASH}]\d\d?[:：]\d\d)?(?!\d)|\d+[:：/／]\d+"
    rf"|\d+[.．]\d\d?(?:元|块钱|块)|(?:(?<![\dA-Za-z%{_DASH}])[-−－]|[¥￥$＄€£] ?)?{_VALUE}(?:[%％]?[{_DASH}]{_VALUE})?"
    rf"(?: ?(?:[%％‰]|(?:{_UNIT})(?![A-Za-z]))|(?<=\d)[万亿])?)(?![A-Za-z\d])"
)
"""A pattern for all that is read as one number."""

_MAX_WAYS = 12
_MAX_DIGITS = 16  # cn2an's limit. Nobody counts beyond it.
# 2 is 两 before these, unless it ranks: 两个人, 第二个.
_MEASURES = re.compile(
    "[个個位本张張条條块塊件只隻杯瓶碗口双雙把支家辆輛次趟遍种種些片根头頭匹棵朵台座间間节節斤岁歲天周週年点點毛元角人名所门門份"
    "篇首句封套对對群部场場顿頓倍米里克吨噸升秒度分万萬亿億千百层層页頁组組队隊类類项項款颗顆粒架艘栋棟盒包袋箱斤亩畝声聲步回]"
    "|小[时時]|公[里斤分]|星期|[厘毫]米|美元|欧元|多"
)
_RANKS = re.compile("[月日号號楼樓班级級路]|年[级級]|单元|單元")
_DIALLED_AFTER = re.compile(
    "(电话|電話|号码|號碼|手机号?|[拨撥]打?|打|邮编|密码|房[间間][号號]?|航班|学号|车牌号?)[是为：: ]*$"
)
_DIALLED_BEFORE = re.compile("房[间間]|室|路|次(列车|航班)|教室")


def read_number(number: str, before: str = "", after: str = "") -> tuple[str, ...]:
    """The ways to say a match of `NUMBER` that has this text on either side."""
    number = unicodedata.normalize("NFKC", number.replace("㎡", "\0")).replace("\0", "㎡").replace("−", "-")
    number = re.sub(r"\d", lambda digit: str(int(digit[0])), number)
    before, after = before.replace(" ", ""), after.replace(" ", "")
    return tuple(dict.fromkeys(_read(number, before, after)))[:_MAX_WAYS]


def _read(number: str, before: str, after: str) -> Iterable[str]:
    if found := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", number):
        return _join([_digits(found[1]) + "年" + _cardinal(found[2]) + "月" + _cardinal(found[3])], "日号")
    if re.fullmatch(r"\d{3,4}([- ]\d{4}){2}|0\d+-\d{7,8}", number):
        return _dialled(re.sub(r"\D", "", number))
    if found := re.fullmatch(r"(\d+:\d\d)\D(\d+:\d\d)", number):
        return _join(list(_read(found[1], "", ""))[:3], ["到"], list(_read(found[2], "", ""))[:3])
    if found := re.fullmatch(r"(\d+):(\d+)", number):
        score = _cardinal(found[1]) + "比" + _cardinal(found[2])
        is_time = len(found[2]) == 2 and len(found[1]) < 3 and int(found[1]) < 25 and int(found[2]) < 60
        return [*_time(int(found[1]), int(found[2])), score] if is_time else [score]
    if found := re.fullmatch(r"(\d+)/(\d+)", number):
        top, bottom = _cardinal(found[1]), _cardinal(found[2])
        is_date = len(number) < 6 and 0 < int(found[1]) < 13 and 0 < int(found[2]) < 32
        return [f"{bottom}分之{top}", *_join([f"{top}月{bottom}"] * is_date, "日号")]
    if found := re.fullmatch(r"(\d+\.\d\d?)(元|块钱|块)", number):
        return _price(found[1], [found[2]])
    found = re.fullmatch(rf"(-|[¥$€£])? ?([\d,.]+)(?:%?[{_DASH}]([\d,.]+))? ?(.*)", number)
    assert found, number
    sign, first, last, unit = (each or "" for each in found.groups())
    if sign in _MONEY and not last and not unit:
        return (
            _price(first, _MONEY[sign].split())
            if sign == "¥"
            else _join(_value(first, "", "元"), _MONEY[sign].split())
        )
    units = [""] if unit in _SHARES else _UNITS.get(unit, unit).split() or [""]
    following = "%" if unit in _SHARES else units[0] or after
    ways = _value(first, before, following)
    if last:
        ways = _join(ways[:2], "到至", _value(last, "", following)[:2])
    if unit in _SHARES:
        twice = _join([_cardinal(first)], "到至", [_SHARES[unit] + _cardinal(last)]) if last else []
        ways = _join([_SHARES[unit]], [*twice, *ways, *["百"] * (first == "100")])
    signs = [""] if sign != "-" else ["零下", "负"] if "度" in following[:3] else ["负"]
    return _join(signs, ways, units, _MONEY[sign].split() if sign in _MONEY else [""])


def _value(number: str, before: str, after: str) -> list[str]:
    whole, point, fraction = number.replace(",", "").partition(".")
    if point:
        return [_cardinal(number), *["两点" + _digits(fraction)] * (whole == "2")]
    if len(whole) > _MAX_DIGITS:
        return _dialled(whole)
    ranks = before.endswith("第") or bool(_RANKS.match(after))
    counts = not ranks and bool(_MEASURES.match(after))
    ways = _counted(whole)
    if whole == "2" and not ranks:
        return ["两", "二"] if counts else ["二", "两"]
    if "," in number or len(whole) == 1 or after == "%":
        return ways
    if after.startswith("年") and len(whole) < 5:
        is_year = (len(whole) == 4 and "1000" < whole < "2200") or whole[0] == "0"
        return [_digits(whole), *ways] if is_year else [*ways, _digits(whole)]
    if whole[0] == "0":
        return ways if len(whole) == 2 and ranks else [*_dialled(whole), *ways * (len(whole) == 2)]
    if len(whole) == 2 or (counts and not _DIALLED_BEFORE.match(after)):
        return ways
    dialled = len(whole) > 6 and not whole.endswith("000")
    dialled = dialled or bool(_DIALLED_AFTER.search(before) or _DIALLED_BEFORE.match(after))
    return [*_dialled(whole), *ways * (len(whole) < 7)] if dialled else [*ways, *_dialled(whole)]


def _counted(whole: str) -> list[str]:
    """2,500 is 两千五百, 二千五百 or 两千五."""
    plain = _cardinal(whole)
    usual = re.sub("(?<![十零])二(?=[千万亿])", "两", plain)
    ways = [usual, re.sub("二(?=百)", "两", usual), plain]
    return [*ways, *(way[:-1] for way in ways if re.search("(百.十|千.百|万.千)$", way))]


def _time(hour: int, minute: int) -> list[str]:
    hours = ["两点" if h == 2 else _cardinal(str(h)) + "点" for h in (hour, hour - 12 * (hour > 12))]
    spelled = "零" * (minute < 10) + _cardinal(str(minute))
    named = {15: ["一刻"], 30: ["半"], 45: ["三刻"]}.get(minute, [])
    minutes = [spelled + "分", *[spelled] * (minute != 10), *named] if minute else ["", "整", "钟"]
    return _join(hours, minutes)


def _price(number: str, units: list[str]) -> list[str]:
    """3.50 is 三点五元, 三块五 or 三块五毛."""
    whole, _, cents = number.replace(",", "").partition(".")
    cents, wholes = cents.rstrip("0"), _value(whole, "", "元")
    if not cents:
        return _join(wholes, units)
    ways = [_cardinal(f"{whole}.{cents}") + unit for unit in units[:2]]
    tenths, hundredths = _digits(cents[0]), _digits(cents[1:2])
    for yuan, jiao in (("块", "毛"), ("元", "角")) if len(cents) < 3 else ():
        start = wholes[0] + yuan if int(whole) else ""
        middle = ("两" if tenths == "二" else tenths) + jiao if tenths != "零" else "零" * bool(start)
        ways += [start + middle + hundredths + "分"] * bool(hundredths)
        ways += [start + middle + hundredths, *[start + tenths] * bool(start and not hundredths)]
    return ways


def _dialled(digits: str) -> list[str]:
    return [_digits(digits).replace("一", "幺"), _digits(digits)]


def _digits(digits: str) -> str:
    return "".join(_cardinal(digit) for digit in digits)


def _cardinal(number: str) -> str:
    whole, point, fraction = number.replace(",", "").partition(".")
    if len(whole) > _MAX_DIGITS:
        return _digits(whole) + "点" * bool(point) + _digits(fraction)
    return str(_speller().an2cn(str(int(whole)), "low")) + "点" * bool(point) + _digits(fraction)


def _join(*parts: Iterable[str]) -> list[str]:
    return ["".join(each) for each in product(*parts)]


@cache
def _speller() -> Any:
    from cn2an import An2Cn

    return An2Cn()
