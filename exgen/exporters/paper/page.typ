// The look of a printed page. typesetter.py decides what goes on it.

#let faint = luma(85)
#let gutter = 1.9em
#let margin = (x: 22mm, top: 20mm, bottom: 24mm)

// The title styles nothing, so that a sheet and its solution share the layout of what they share.
#let setup(title, paper, lang, region, body) = {
  { set document(title: title, date: none); [] }
  set page(paper: paper, margin: margin)
  set text(font: "New Computer Modern", size: 11pt, lang: lang, region: region, dir: ltr)
  set par(leading: 0.65em, spacing: 1em)
  set heading(bookmarked: false)
  set list(indent: 0.6em)
  set enum(indent: 0.6em)
  body
}

// Each show rule has a small scope, as Typst tries it on every element there.
#let heading(..given) = { show std.heading: set text(size: 12pt); std.heading(..given) }
#let title(name) = { show std.title: set text(size: 17pt); std.title(name) }
#let listing(code) = {
  show raw: it => block(breakable: it.lines.len() > 20, it)
  raw(code, block: true)
}

#let formula(alt, it) = math.equation(alt: alt, it.body)
#let displayed(alt, it) = {
  set block(spacing: 1.2em)
  set par(leading: 0.8em)
  math.equation(alt: alt, block: true, it.body)
}
#let boxed(it) = box(stroke: 0.4pt, inset: (x: 3pt), outset: (y: 4pt), formula("boxed", it))

// Shrinks what would run into the margin.
#let wide-displayed(alt, equation) = layout(space => {
  let it = displayed(alt, equation)
  let width = measure(it).width
  if width <= space.width { it } else {
    scale(space.width / width * 100%, reflow: true, block(width: width, it))
  }
})

#let ruled(aligns, head, ..cells) = align(center, block(table(
  columns: aligns.len(), align: aligns, stroke: none, inset: (x: 7pt, y: 4.5pt),
  table.hline(stroke: 0.8pt), head, table.hline(stroke: 0.4pt), ..cells, table.hline(stroke: 0.8pt),
), breakable: cells.pos().len() > 10 * aligns.len()))

#let small(it) = text(size: 9pt, fill: faint, it)
#let student(name, id) = [#box(name) (#id)]
#let blanks() = [Name #box(width: 75mm, height: 1.5em, stroke: (bottom: 0.4pt))]

// corner_codes.py finds what is to be scanned by these two widths.
#let framed = box.with(stroke: 0.6031pt)
#let ruling = 0.4031pt + luma(160)
#let idbox = place(bottom + right, dy: 1mm)[
  #small[Your ID, on every page] #h(0.6em) #framed(width: 55mm, height: 8.5mm, baseline: 3mm)
]

// The footer looks its label up. As part of the page's style, a label that differs from student to
// student would stop Typst from reusing the layout of anything that their sheets share.
// Counting pages takes a second pass, which finds the body whole in the cache if it is one block.
#let sheet(label, body) = page(
  [#metadata(label) <footer>] + block(width: 100%, body),
  footer: context small[
    #query(<footer>).map(it => it.value).join() #h(1fr)
    Page #here().page() of #counter(page).final().first()
  ],
)

#let masthead(name, course, due, who, code) = {
  if course != [] or due != [] { block(below: 1em)[#course #h(1fr) #due] }
  title(name)
  block(width: 100%, above: 1.1em, below: 1.2em, inset: (bottom: 8pt), stroke: (bottom: 0.8pt),
    grid(columns: (1fr, auto), column-gutter: 1em, align: bottom, who, code))
}

// A chain of sticky blocks moves to the next page whole, unless it is longer than a page.
#let together(body) = {
  set block(sticky: true)
  body
}
// An empty block would not end a chain.
#let chain-end = block.with(above: 0pt, height: 0pt, hide[.])
// A chain in a block of its own holds even inside one that is too long to.
#let unbroken(body, ..style) = block(width: 100%, ..style, together(body) + chain-end(sticky: false))
#let room(height) = [#chain-end(sticky: false, breakable: false, height: height)<room>]
// Room that makes a problem too long for a page gives up as much as half of itself, rather than
// stand alone on the next.
#let fitted(space, body) = if space == 0cm { body } else { context {
  let (width, height) = (page.width - 2 * margin.x, page.height - margin.top - margin.bottom)
  let over = measure(body, width: width).height + 1pt - height
  if over > 0pt and over <= space / 2 {
    show <room>: _ => chain-end(sticky: false, breakable: false, height: space - over)
    body
  } else { body }
} }

// Typst remembers what a call gave, so a text that sheets share is parsed only once.
#let named = (
  formula: formula, displayed: displayed, wide-displayed: wide-displayed, boxed: boxed,
  listing: listing, ruled: ruled, unbroken: unbroken,
)
#let markup(source) = eval(source, mode: "markup", scope: named)

#let rules(label, body) = block(
  sticky: true, width: 100%, above: 1.5em, below: 0.6em, inset: (left: 9pt, y: 3pt),
  stroke: (left: 1.5pt + luma(160)), block(below: 0.7em, small(label)) + text(size: 10pt, body),
)
#let problem(name, points) = block(sticky: true, above: 1.7em, below: 1em, grid(
  columns: (1fr, auto), column-gutter: 1em, align: bottom, heading(name), points,
))
#let statement = block.with(width: 100%)

#let indented = block.with(width: 100%, above: 0.8em, inset: (left: gutter))
#let question(letter, prompt, points, field, ..style) = unbroken(above: 1.15em, ..style, block(grid(
  columns: (gutter, 1fr, auto), letter, prompt, pad(left: 1em, box(height: 0.68em, align(bottom, small(points)))),
)) + field)
// For a problem that stays on one page. Under a set rule, it could share no layout with its solution.
#let chained = (statement, question).map(command => command.with(sticky: true))
#let numberframe(places) = [#framed(width: 42mm, height: 8.5mm, baseline: 3mm) #h(0.4em) #small(places)]
#let numberbox(symbol, places) = indented(context [
  #h(calc.max(0pt, 38pt - measure(symbol).width))#symbol
  #numberframe(places)
])
#let textbox() = indented(framed(width: 90mm, height: 8.5mm))
#let writingline() = block(width: 100%, above: 0pt, below: 0pt, inset: (left: gutter), block(
  width: 100%, height: 8.5mm, breakable: false, place(bottom, line(length: 100%, stroke: ruling)),
))
#let looseline() = { set block(sticky: false); writingline() }
#let option(radius, letter, body) = indented(breakable: false, grid(
  columns: (1.5em, 1.6em, 1fr),
  framed(width: 0.9em, height: 0.68em, outset: (y: 0.11em), radius: radius),
  letter, body,
))
#let choice = option.with(50%)
#let tick = option.with(0%)
#let listed(letter, body) = indented(breakable: false, grid(columns: (1.6em, 1fr), letter, body))

#let answerpage(fields) = {
  heading[Answers]
  small[Write each answer here, inside its box. To change an answer, cross it out.]
  block(above: 1.6em, { set par(leading: 6mm); fields })
  colbreak()
}
#let halfline(label, body) = box(width: 49.9%, grid(
  columns: (2.4em, 1fr), align: horizon, box(height: 8.5mm, strong(label)), par(leading: 3mm, body),
))
#let wholeline(label, body) = block(width: 100%, above: 6mm, below: 6mm, {
  block(sticky: true, below: 0pt, strong(label))
  pad(left: 0.5em, body)
})
#let choicemark() = framed(width: 4.2mm, height: 4.2mm, baseline: 0.8mm, radius: 50%)
#let tickmark() = framed(width: 4.2mm, height: 4.2mm, baseline: 0.8mm)
#let lettered(letter, mark) = box[#small(letter)#h(1.4mm)#mark#h(2mm)]
#let elsewhere(symbol, label, places) = indented[#symbol #small[Answer at #label on the answer page#places.]]

#let answer(body, accepted) = indented[*Answer:* #body #h(0.8em) #small(accepted)]
#let reason(body) = indented(text(size: 10pt, body))
#let working() = block(
  sticky: true, above: 1.5em, below: 1em, heading(level: 2, text(size: 11pt)[Working]),
)
#let lead(body) = block(sticky: true, width: 100%, body + parbreak())
#let drawing(svg, alt, labels) = block(image(bytes(svg), format: "svg", alt: alt) + pdf.artifact(labels))
#let caption(x, y, side, colour, body) = place(
  bottom + side, dx: x - if side == left { 0% } else if side == center { 50% } else { 100% }, dy: -y,
  text(size: 9pt, fill: rgb(colour), body),
)
#let illustration(picture, caption) = block(width: 100%, breakable: false, above: 1.4em, {
  align(center, picture)
  align(center, block(above: 0.7em, inset: (x: gutter), align(left, text(size: 9.5pt, caption))))
})

#let key(name, course, note, entries) = page(
  columns: 3, margin: (x: 16mm, y: 18mm), footer: small[#name #h(1fr) #course], {
    set text(size: 9pt)
    place(top, float: true, scope: "parent", title(name) + small(note))
    entries
  },
)
#let keyentry(code, who, lines) = {
  let head = block(width: 100%, above: 1.2em, inset: (top: 4pt), stroke: (top: 0.4pt))[
    *#code* #h(0.5em) #who
  ]
  together(head + lines) + chain-end()
}
#let keyline(label, short, accepted) = block(above: 0.6em, {
  box(width: 2.4em, label) + strong(short) + h(1.2em) + text(size: 8pt, accepted)
})
