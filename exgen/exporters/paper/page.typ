// The look of a printed page. composer.py decides what goes on it.

#let faint = luma(85)
#let side = 22mm
#let gutter = 1.9em

#let setup(title, paper, lang, region, body) = {
  set document(title: title, date: none)
  set page(paper: paper, margin: (x: side, top: 20mm, bottom: 24mm))
  set text(font: "New Computer Modern", size: 11pt, lang: lang, region: region, dir: ltr,
    features: (tlig: 0))
  set par(leading: 0.6em, spacing: 0.95em)
  set heading(bookmarked: false)
  set list(indent: 0.6em)
  set enum(indent: 0.6em)
  show heading: set text(size: 12pt)
  show std.title: set text(size: 17pt)
  show math.equation.where(block: true): set block(breakable: true)
  body
}

#let formula(alt, it) = math.equation(alt: alt, it.body)
#let displayed(alt, it) = math.equation(alt: alt, block: true, it.body)
#let boxed(it) = box(stroke: 0.4pt, inset: (x: 3pt), outset: (y: 4pt), formula("boxed", it))

// Shrinks what would run into the margin.
#let fitted(it) = layout(space => {
  let width = measure(it).width
  if width <= space.width { it } else {
    scale(space.width / width * 100%, reflow: true, block(width: width, it))
  }
})

#let ruled(aligns, head, ..cells) = align(center, block(breakable: cells.pos().len() > 60, table(
  columns: aligns.len(), align: aligns, stroke: none, inset: (x: 7pt, y: 4.5pt),
  table.hline(stroke: 0.8pt), head, table.hline(stroke: 0.4pt), ..cells, table.hline(stroke: 0.8pt),
)))

#let small(it) = text(size: 9pt, fill: faint, it)
#let student(name, id) = [#box(name) (#id)]
#let blanks() = {
  let rule(width) = box(width: width, height: 1.5em, stroke: (bottom: 0.4pt))
  [Name #rule(55mm) #h(0.5em) ID #rule(27mm)]
}

#let sheet(label, body) = page(body, footer: small[
  #label #h(1fr) Page #context counter(page).display() of #context counter(page).final().first()
])

#let masthead(name, course, due, who, code) = {
  if course != [] or due != [] { block(below: 1em)[#course #h(1fr) #due] }
  title(name)
  block(width: 100%, above: 1.1em, below: 1.2em, inset: (bottom: 8pt), stroke: (bottom: 0.8pt),
    grid(columns: (1fr, auto), column-gutter: 1em, align: bottom, who, code))
}

// A problem moves to the next page whole, unless it is longer than a page.
#let together(body) = context {
  let room = page.height - page.margin.top - page.margin.bottom
  let height = measure(body, width: page.width - 2 * side).height
  block(width: 100%, above: 1.7em, breakable: height > room, body)
}
#let rules(label, body) = block(
  sticky: true, width: 100%, above: 1.5em, below: 0.6em, inset: (left: 9pt, y: 3pt),
  stroke: (left: 1.5pt + luma(160)), text(size: 10pt)[*#label* #body],
)
#let problem(name, points) = block(sticky: true, above: 1.7em, below: 0.95em, grid(
  columns: (1fr, auto), column-gutter: 1em, align: bottom,
  heading(name), points,
))
#let statement(body) = block(width: 100%, body)

#let question(letter, prompt, points, field) = block(breakable: false, above: 1.2em, grid(
  columns: (gutter, 1fr), letter, [#prompt #h(1fr) #box(small[\[#points\]]) #parbreak() #field],
))
#let numberbox(symbol, places) = block(above: 0.7em)[
  #symbol #box(width: 42mm, height: 8.5mm, baseline: 3mm, stroke: 0.6pt) #h(0.4em) #small(places)
]
#let option(radius, letter, body) = block(above: 0.8em, grid(
  columns: (3.1em, 1fr),
  [#box(width: 0.9em, height: 0.68em, outset: (y: 0.11em), radius: radius, stroke: 0.6pt) #h(0.2em) #letter],
  body,
))
#let choice = option.with(50%)
#let tick = option.with(0%)
#let room(height) = v(height)

#let answer(body, accepted) = block(above: 0.8em)[*Answer:* #body #h(0.8em) #box(small(accepted))]
#let reason(body) = block(above: 0.7em, text(size: 10pt, body))
#let working() = block(above: 1.4em, below: 0.9em, heading(level: 2, text(size: 11pt)[Working]))

#let key(name, course, note, entries) = page(
  columns: 3, margin: (x: 16mm, y: 18mm), footer: small[#name #h(1fr) #course], {
    set text(size: 9pt)
    place(top, float: true, scope: "parent", title(name) + small(note))
    entries
  },
)
#let keyentry(code, who, lines) = {
  block(width: 100%, above: 1.2em, below: 0.6em, sticky: true, inset: (top: 4pt),
    stroke: (top: 0.4pt))[*#code* #h(0.5em) #who]
  block(breakable: lines.at("children", default: ()).len() > 300, lines)
}
#let keyline(label, short, accepted) = {
  box(width: 2.2em, label) + short + h(1fr) + text(size: 8pt, accepted) + linebreak()
}
