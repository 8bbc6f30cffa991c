// What surrounds every page: its head, its styles, and the script that places tooltips.
#include "report/escape.h"
#include "report/picture/canvas.h"
#include "report/picture/html.h"

namespace tilewright::picture {
namespace {

constexpr std::string_view kStyles = R"css(
* { box-sizing: border-box }
body { margin: 0; background: var(--card); color: var(--ink); font: 14px/1.55 var(--fonts) }
main { max-width: 1168px; margin: 0 auto; padding: 36px 24px; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 26px; line-height: 1.3; font-weight: 600 }
h2 { margin: 0 0 14px; font-size: 17px; font-weight: 600 }
h3 { margin: 22px 0 10px; font-size: 14px; font-weight: 600 }
p, ul { margin: 6px 0 }
a { color: inherit; text-decoration: none }
a:hover { text-decoration: underline }
header p, footer, .quiet, dt, th { color: var(--muted) }
footer { margin-top: 20px; font-size: 12px }
section { margin-top: 18px; padding: 24px 27px; background: var(--page);
  border: 1px solid var(--rule); border-radius: 12px }
.drawing { overflow-x: auto }
.drawing + .drawing { margin-top: 20px }
.drawing svg { display: block; max-width: 100%; height: auto }
.wide svg { min-width: 760px }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr));
  gap: 0 40px }
.pair > div { min-width: 0 }
.pair h3 { font-size: 15px; padding-bottom: 6px; border-bottom: 2px solid var(--ink) }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 5px 22px; margin: 0 }
dd { margin: 0 }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: 5px 0 5px 24px; text-align: right; border-bottom: 1px solid var(--rule) }
th { font-weight: 400 }
thead th { color: var(--ink); font-weight: 600 }
tr > :first-child { padding-left: 0; text-align: left }
.index td { padding-block: 8px; text-align: left; vertical-align: top }
.index tr:last-child td { border: 0 }
@media (min-width: 800px) { .index td:not(:last-child) { white-space: nowrap } }
code, pre, .fields { font: 12.5px/1.6 ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace }
pre { margin: 10px 0; padding: 10px 14px; background: var(--card); border-radius: 8px;
  white-space: pre-wrap }
.fields { columns: 290px; column-gap: 40px }
.fields div { display: flex; justify-content: space-between; gap: 16px; padding: 3px 0;
  border-bottom: 1px solid var(--rule); break-inside: avoid }
.fields span:first-child { flex: none; max-width: 75% }
.fields small { display: block; color: var(--muted); font: 12px/1.5 var(--fonts) }
.notice { margin: 12px 0 0; padding: 8px 14px; border-radius: 8px; background: var(--caution-tint) }
.notice b { color: var(--caution) }
.badge { padding: 2px 10px; border-radius: 99px; font-weight: 600; background: var(--card) }
.badge.error { color: var(--danger); background: var(--danger-tint) }
.badge.warning { color: var(--caution); background: var(--caution-tint) }
.finding h2 { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 12px; font-size: 15px;
  margin-bottom: 8px }
.finding h2 .badge { margin-left: -2px }
.message { font-size: 15px; font-weight: 600; white-space: pre-wrap }
.detail { margin: 1px 0; color: var(--muted) }
.definitions { position: absolute; width: 0; height: 0 }
.tip { outline: none; pointer-events: all; cursor: default }
.tip:hover > rect[stroke], .tip:focus > rect[stroke] { stroke-width: 2.6 }
#tooltip { position: fixed; z-index: 1; max-width: min(460px, 96vw); padding: 8px 12px;
  border-radius: 8px; background: var(--ink); color: var(--page); font-size: 12.5px;
  white-space: pre-line; overflow-wrap: anywhere; pointer-events: none }
#tooltip::first-line { font-weight: 600 }
)css";

constexpr std::string_view kScript = R"js(
const tooltip = document.getElementById("tooltip");
let subject = null;
function show(target) {
  subject = target && target.closest ? target.closest(".tip") : null;
  tooltip.hidden = !subject;
  if (!subject) return;
  tooltip.textContent = subject.getAttribute("aria-label");
  tooltip.style.left = "0";
  const box = subject.getBoundingClientRect();
  const width = tooltip.offsetWidth;
  const above = box.top - tooltip.offsetHeight - 8;
  const rightmost = document.documentElement.clientWidth - width - 4;
  tooltip.style.left = Math.max(4, Math.min(box.left + (box.width - width) / 2, rightmost)) + "px";
  tooltip.style.top = (above < 4 ? box.bottom + 8 : above) + "px";
}
for (const name of ["pointerover", "focusin"]) addEventListener(name, (event) => show(event.target));
addEventListener("focusout", () => show(null));
addEventListener("keydown", (event) => event.key === "Escape" && show(null));
addEventListener("scroll", () => show(subject), true);
)js";

}  // namespace

std::string html_page(std::string_view title, std::string_view subtitle, std::string_view body,
                      const Translator& say) {
  return fmt::format(
      R"html(<!DOCTYPE html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{variables}{styles}</style>
</head>
<body>
<svg class="tw definitions" aria-hidden="true">{definitions}</svg>
<main>
<header><h1>{title}</h1><p>{subtitle}</p></header>
{body}<footer>{footer}</footer>
</main>
<div id="tooltip" role="tooltip" hidden></div>
<script>{script}</script>
</body>
</html>
)html",
      fmt::arg("language", say("en", "zh-CN")), fmt::arg("title", markup(title)),
      fmt::arg("subtitle", markup(subtitle)), fmt::arg("variables", Canvas::css_variables()),
      fmt::arg("styles", kStyles), fmt::arg("definitions", Canvas::definitions()),
      fmt::arg("body", body), fmt::arg("script", kScript),
      fmt::arg("footer",
               say("Made by Tilewright from a model of the chip, not from a device. Point "
                   "at a tile, or reach it with Tab, to see its ranges.",
                   "由 Tilewright 依据芯片模型生成，并非来自真实设备。"
                   "将鼠标移到切块上，或用 Tab 键选中，即可查看其范围。")));
}

}  // namespace tilewright::picture
