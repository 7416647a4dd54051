// What feedback adds to the printed page.

#let tones = (good: rgb("1c6b44"), fair: rgb("855600"), poor: rgb("a8332a"), open: rgb("1f5a96"))
#let barred(colour, ..more) = block.with(
  width: 100%, inset: (left: 9pt, right: 7pt, y: 6pt), stroke: (left: 2pt + colour),
  fill: colour.lighten(94%), ..more,
)
// A student may type a word longer than a line.
#let as-typed(body) = {
  show regex("\\S{30}"): it => it + h(0pt)
  body
}

#let total(points, most) = block(above: 1.4em)[#text(size: 20pt, strong(points)) #most]
#let notice(body) = barred(tones.open, above: 1em)(body)
#let comment(body) = block(width: 100%, above: 0.9em, inset: 7pt, stroke: 0.4pt + luma(160), fill: white, {
  block(below: 0.7em, sticky: true, small[From your instructor])
  as-typed(body)
})
#let essay(body) = indented(block(width: 100%, inset: 7pt, stroke: 0.4pt + luma(160), {
  block(below: 0.7em, sticky: true, small[Your answer])
  as-typed(body)
}))
#let marked(tone, typed, verdict, body) = {
  let colour = tones.at(tone.text, default: faint)
  indented(barred(colour, breakable: false)({
    grid(
      columns: (1fr, auto), column-gutter: 1em,
      if typed != [] [#small[Your answer] #h(0.5em) #as-typed(typed)],
      text(fill: colour, strong(verdict)),
    )
    body
  }))
}
