"""Pages and figures, as a browser shows them."""

import json
import shutil

import pytest
from browser import Browser, find_chromium

pytestmark = pytest.mark.skipif(not find_chromium(), reason="Chromium is not installed")

# Each pair of texts that collide, and each text or shape that leaves its drawing or the window.
FLAWS = """(() => {
  const flaws = [];
  const root = document.documentElement;
  if (root.scrollWidth > innerWidth) flaws.push("the page scrolls sideways");
  for (const svg of document.querySelectorAll("svg:not(.definitions)")) {
    const frame = svg.getBoundingClientRect();
    const texts = [];
    for (const node of svg.querySelectorAll("text, rect")) {
      const box = node.getBoundingClientRect();
      // A text's box has blank space above and below its letters.
      const blank = node.tagName === "text" ? box.height / 5 : 0;
      const [top, bottom] = [box.top + blank, box.bottom - blank];
      if (box.left < frame.left - 1 || box.right > frame.right + 1 ||
          top < frame.top - 1 || bottom > frame.bottom + 1) flaws.push("cut: " + node.outerHTML);
      if (node.tagName !== "text") continue;
      for (const other of texts) {
        if (box.left < other.right && other.left < box.right && top < other.bottom &&
            other.top < bottom) flaws.push(other.text + " meets " + node.textContent);
      }
      texts.push({left: box.left, right: box.right, top, bottom, text: node.textContent});
    }
  }
  return flaws;
})()"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    tab = Browser(tmp_path_factory.mktemp("profile"))
    yield tab
    tab.close()


def tooltip(browser):
    return browser.value("(tip => tip.hidden ? null : tip.innerText)(window.tooltip)")


def assert_sound(browser, path):
    assert browser.value(FLAWS) == []
    assert browser.complaints() == []
    assert browser.requests() == [path.as_uri()]


@pytest.fixture
def page(tilewright, tmp_path):
    path = tmp_path / "plan.html"
    tilewright("explain", "--shape", 100, "--cores", 2, "--tile-blocks", 2, "-o", path)
    return path


def test_pointing_or_focusing_shows_a_tiles_ranges(browser, page):
    browser.open(page)
    assert tooltip(browser) is None
    x, y = browser.value(
        "(box => [box.x + 5, box.y + 5])"
        "(document.querySelectorAll('.tip')[3].getBoundingClientRect())"
    )
    browser.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
    assert tooltip(browser).splitlines() == [
        "core 1, tile 1: 4 elements",
        "elements [96, 100)",
        "bytes [192, 200)",
        "short last tile",
    ]
    browser.call("Input.dispatchMouseEvent", type="mouseMoved", x=1, y=1)
    assert tooltip(browser) is None
    browser.call("Input.dispatchKeyEvent", type="keyDown", key="Tab", windowsVirtualKeyCode=9)
    assert "elements [0, 32)\nbytes [0, 64)" in tooltip(browser)
    assert_sound(browser, page)


def test_the_page_follows_the_colour_scheme(browser, page):
    paints = (
        "[getComputedStyle(document.body).color,"
        " getComputedStyle(document.querySelector('text')).fill]"
    )
    browser.open(page, "light")
    light = browser.value(paints)
    browser.open(page, "dark")
    dark = browser.value(paints)
    assert light[0] == light[1] != dark[0] == dark[1]


def test_the_page_compares_policies_and_maps_ub(browser, page):
    browser.open(page)
    sides = "[...document.querySelectorAll('.pair h3')].map(h => [h.innerText, h.offsetTop])"
    (left, left_top), (right, right_top) = browser.value(sides)
    assert (left, right, left_top) == ("classic", "balanced", right_top)
    text = browser.value("document.body.textContent")
    assert "output 0, buffer 1" in text
    assert "free" in text


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("cores", [1, 5, 48])
@pytest.mark.parametrize("subject", ["4,3 --align 1", "1000000000 --policy classic"])
def test_nothing_overlaps_or_is_cut_off(browser, tilewright, tmp_path, subject, cores, language):
    for path in (tmp_path / "plan.html", tmp_path / "plan.svg"):
        options = ("--cores", cores, "--lang", language, "-o", path)
        assert tilewright("explain", "--shape", *subject.split(), *options).returncode == 0
        browser.open(path)
        assert_sound(browser, path)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_check_draws_each_finding_with_its_range(browser, tilewright, tmp_path, language):
    path = tmp_path / "check.html"
    operator = ("tests/operators", "--op", "FullLastTile", "--dim", "n=1..300")
    findings = tilewright("check", *operator, "--html", path, "--lang", language, "--json").json
    browser.open(path)
    cards = browser.value(
        "[...document.querySelectorAll('.finding')].map(card =>"
        " [card.textContent, [...card.querySelectorAll('.tip')].map(tip => tip.ariaLabel).join()])"
    )
    assert len(cards) == len(findings["findings"]) > 0
    for finding, (text, tips) in zip(findings["findings"], cards, strict=True):
        assert finding["message"] in text
        assert finding["reproduce"] in text
        assert {"en": "fault [", "zh": "出错范围 ["}[language] in tips
    assert_sound(browser, path)


def test_names_with_markup_stay_text(browser, tilewright, root, tmp_path):
    name = "<img src=x onerror=alert(1)>&amp;\"'"
    folder = shutil.copytree(root / "operators/addcdiv_classic", tmp_path / name)
    for source in folder.glob("op_*/*.cpp"):
        text = source.read_text().replace('"x1"', json.dumps(name))
        source.write_text(text.replace("out, step_);", f"out, step_);  // </pre>{name}"))
    options = (folder, "--shape", 100_000, "--dtype", "float32", "--cores", 5)
    for path in (tmp_path / "operator.svg", tmp_path / "operator.html"):
        result = tilewright("explain", *options, "-o", path)
        assert result.returncode == 0, result.stderr
        browser.open(path)
        assert browser.value("document.querySelectorAll('img, parsererror').length") == 0
        assert f"reads input_data, {name}, x2" in browser.value(
            "document.documentElement.textContent"
        )
        assert_sound(browser, path)
    assert browser.value("document.querySelector('.finding pre').innerText").endswith(name)
