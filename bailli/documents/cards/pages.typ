// Draws the pages that typesetter.py describes. A face whose text does not fit is reported under the label <unfit>.

#let data = json(bytes(sys.inputs.data))
#let low-ink = data.is_low_ink
#let smallest = 5.5pt
#let dark = rgb("#211a12")
#let faint = 0.1mm + luma(170)

#set document(date: none)
#set text(font: ("Libertinus Serif", "DejaVu Sans Mono"), fill: dark, lang: data.language)
#set par(leading: 0.42em, spacing: 0.62em)

#let tint(face) = rgb(if face.colour == none { "#cdb680" } else { face.colour })
#let pale(colour, amount) = if low-ink { white } else { colour.lighten(amount) }
#let ink-on(colour) = if oklab(colour).components().at(0) > 62% { dark } else { white }

// Text

#let token(shape, symbol, colour) = {
  let fill = if low-ink { white } else { rgb(colour) }
  let radius = if shape == "disc" { 50% } else { 18% }
  let sign = text(0.78em / calc.max(1, symbol.clusters().len() * 0.7), fill: ink-on(fill), top-edge: "bounds", bottom-edge: "bounds", symbol)
  box(width: 1em, height: 1em, baseline: 0.17em, fill: fill, stroke: 0.04em + dark, radius: radius, place(center + horizon, sign))
}

#let run((style, words, colour)) = {
  if style == "plain" { words }
  else if style == "bold" { strong(words) }
  else if style == "code" { text(0.8em, font: "DejaVu Sans Mono", words) }
  else { sym.wj + token(style, words, colour) + sym.space.nobreak.narrow }
}

#let paragraphs(face) = face.lines.map(line => par(line.map(run).join())).join()

// The largest size at which `body` fits, and its height there. The size is none if even the smallest is too large.
#let fit(body, longest-words, width, height, largest, least: smallest) = {
  let size = calc.max(largest, least)
  while true {
    let taken = measure(block(width: width, text(size, body))).height
    let is-narrow = longest-words.all(word => measure(text(size, strong(word))).width <= width)
    if taken <= height and is-narrow { return (size, taken) }
    if size <= least { return (none, height) }
    // Text covers an area that goes with the square of its size.
    let guess = if taken > height { size * calc.sqrt(calc.max(0, height / taken)) * 1.08 } else { size }
    size = calc.max(least, calc.min(size - 0.5pt, guess))
  }
}

// What does not fit is cut off, under a sign that says so.
#let fitted(number, body, size, width, height, alignment) = {
  if size != none { return block(width: width, height: height, align(alignment, text(size, body))) }
  block(width: width, height: height, clip: true, {
    [#metadata(number) <unfit>]
    place(top + left, block(width: width, text(smallest, body)))
    place(bottom + right, box(fill: white, stroke: 0.3mm + red, inset: 0.6mm, text(7pt, fill: red)[*…*]))
  })
}

#let filled(number, body, longest-words, width, height, largest, alignment) = {
  fitted(number, body, fit(body, longest-words, width, height, largest).at(0), width, height, alignment)
}

// Pictures

#let corners(sides, width, height) = {
  let points = if sides == 6 { ((2, 0), (4, 1), (4, 3), (2, 4), (0, 3), (0, 1)) } else { ((0, 0), (4, 0), (4, 4), (0, 4)) }
  points.map(((x, y)) => (x * width / 4, y * height / 4))
}

#let squares(face, width, height) = {
  let (rows, columns) = (0, 1).map(axis => face.cells.map(cell => cell.at(axis)))
  let (high, left) = (calc.max(..rows), calc.min(..columns))
  let (down, across) = (high - calc.min(..rows) + 1, calc.max(..columns) - left + 1)
  let side = calc.min(12mm, width / across, height / down)
  box(width: across * side, height: down * side, for (row, column) in face.cells {
    let cell = square(size: side, fill: pale(tint(face), 0%), stroke: 0.3mm + dark)
    place(top + std.left, dx: (column - left) * side, dy: (high - row) * side, cell)
  })
}

#let has-picture(face) = face.picture != none and not low-ink

#let illustration(face, width, height) = {
  if face.cells.len() > 0 and not (face.file and not low-ink) { squares(face, width, height) }
  else if has-picture(face) { image(face.picture, width: width, height: height, fit: "contain") }
  else if face.emblem != none {
    let size = calc.min(height * 0.9, if low-ink { 12mm } else { 30mm }, 1.3 * width / face.emblem.clusters().len())
    text(size, fill: tint(face).darken(35%), top-edge: "bounds", bottom-edge: "bounds", face.emblem)
  }
}

#let slots(face, width, height) = {
  let across = calc.min(face.slots, calc.ceil(calc.sqrt(face.slots * width / height)))
  let side = calc.min(13mm, width / across, height / calc.ceil(face.slots / across))
  let slot = box(width: side, height: side, inset: 0.3mm, circle(width: 100%, fill: white, stroke: 0.25mm + dark))
  grid(columns: across, ..(slot,) * face.slots)
}

// Faces

#let card(number, face, width, height, inset: 1.8mm) = {
  let (width, height, pad) = (width - 2 * inset, height - 2 * inset, calc.min(2mm, width / 30))
  let inner = width - 2 * pad
  let title = strong(face.name)
  let largest = calc.clamp((width / 11).pt(), 10, 14) * 1pt
  let (title-size, title-height) = fit(title, face.longest_words.name, inner, calc.max(6mm, height / 8), largest)
  let band = title-height + 2.6mm
  let room = height - band - 2 * pad
  let is-needed = (face.file and not low-ink) or face.cells.len() > 0 or face.slots > 0
  let is-illustrated = is-needed or has-picture(face) or face.emblem != none
  // A card that is only a name says it again, large.
  let is-bare = inset > 1mm and not is-illustrated and face.lines.len() == 0
  let body = if is-bare { align(center, face.name) } else { paragraphs(face) }
  let (words, most) = if is-bare { (face.longest_words.name, width / 8) } else { (face.longest_words.lines, calc.min(12pt, width / 13)) }
  let tried(share, least) = fit(body, words, inner, room * share, most, least: least)
  // The text shrinks a little, then the picture gives way, and then the text shrinks again.
  let (size, taken) = if is-illustrated { tried(0.62, 7.5pt) } else { (none, 0mm) }
  if size == none { (size, taken) = tried(if is-needed { 0.72 } else { 1 }, smallest) }
  let spare = room - taken - if face.lines.len() > 0 { 2 * pad } else { 0mm }
  let shows-art = is-illustrated and (is-needed or spare > 7mm)
  let frame = if low-ink { 0.25mm + tint(face) } else { 0.35mm + tint(face).darken(30%) }
  place(dx: inset, dy: inset, block(width: width, height: height, radius: 1.6mm, clip: true, stroke: frame, fill: pale(tint(face), 86%), {
    place(block(width: width, height: band, fill: pale(tint(face), 0%), stroke: (bottom: frame), inset: (x: pad, y: 1.3mm), {
      set text(fill: if low-ink { dark } else { ink-on(tint(face)) })
      fitted(number, title, title-size, inner, title-height, center + horizon)
    }))
    if shows-art {
      let art = if face.slots > 0 { slots } else { illustration }
      place(dx: pad, dy: band + pad, block(width: inner, height: spare, align(center + horizon, art(face, inner, spare))))
    }
    let (top, high) = if shows-art { (height - pad - taken - 0.5mm, taken) } else { (band + pad, room) }
    place(dx: pad, dy: top, fitted(number, body, size, inner, high, left + horizon))
  }))
}

// Its picture or the colours of its sides run to the edge, where they meet those of the next tile.
#let tile(number, face, width, height) = {
  let high = calc.min(width, height)
  let wide = if face.sides == 6 { high * calc.sqrt(3) / 2 } else { high }
  let points = corners(face.sides, wide, high)
  let stretches = face.border.len() / face.sides
  let point(along) = {
    let (side, share) = (calc.floor(along / stretches), calc.fract(along / stretches))
    let (from, to) = (side, side + 1).map(corner => points.at(calc.rem(corner, face.sides)))
    (0, 1).map(axis => from.at(axis) + (to.at(axis) - from.at(axis)) * share)
  }
  place(dx: (width - wide) / 2, dy: (height - high) / 2, block(width: wide, height: high, {
    if face.file and not low-ink { place(image(face.picture, width: wide, height: high, fit: "cover")) }
    else {
      for (along, (colour, symbol)) in face.border.enumerate() {
        let (fill, stroke) = (pale(rgb(colour), 0%), if low-ink { faint } else { 0.05mm + rgb(colour) })
        place(polygon((wide / 2, high / 2), point(along), point(along + 1), fill: fill, stroke: stroke))
      }
      for (along, (colour, symbol)) in face.border.enumerate() {
        let (x, y) = point(along + 0.5)
        let sign = text(9pt, fill: if low-ink { dark } else { ink-on(rgb(colour)) }, symbol)
        place(center + horizon, dx: (x - wide / 2) * 0.84, dy: (y - high / 2) * 0.84, sign)
      }
    }
    place(polygon(..points, stroke: 0.2mm + dark))
    let body = par(strong(face.name)) + paragraphs(face)
    let words = face.longest_words.name + face.longest_words.lines
    let (size, taken) = fit(body, words, wide * 0.5, high * 0.5, 7pt)
    let needed = if size == none { wide } else { measure(text(size, body)).width + 0.2mm }
    let plaque = fitted(number, body, size, calc.min(wide * 0.5, needed), taken, center + horizon)
    place(center + horizon, block(fill: white.transparentize(20%), radius: 1mm, inset: 1mm, plaque))
  }))
}

#let back(number, face, width, height) = {
  let (width, height) = (width - 7mm, height - 7mm)
  let (fill, ink) = if low-ink { (none, dark) } else { (tint(face), ink-on(tint(face))) }
  place(dx: 3.5mm, dy: 3.5mm, block(width: width, height: height, radius: 2mm, fill: fill, inset: 1.5mm, {
    set text(fill: ink)
    place(rect(width: 100%, height: 100%, radius: 1.2mm, stroke: 0.3mm + ink))
    let (inner, words) = (width - 6mm, face.longest_words)
    place(center + horizon, filled(number, strong(face.name), words.name, inner, height / 3, 18pt, center + horizon))
    place(center + bottom, dy: -2mm, filled(number, paragraphs(face), words.lines, inner, height / 5, 9pt, center + bottom))
  }))
}

#let cell(number, face, width, height, sides) = {
  let fill = if face.colour != none { pale(tint(face), 35%) } else { white }
  place(polygon(..corners(sides, width, height), fill: fill, stroke: 0.3mm + dark))
  set text(fill: ink-on(fill))
  let (top, inner) = (if sides == 6 { height / 6 } else { 0.8mm }, width - 2mm)
  let band = if face.name == "" { 0mm } else if face.lines.len() > 0 { 2.6mm } else { height / 2 }
  let name = filled(number, face.name, face.longest_words.name, inner, band, 7pt, std.top + if sides == 6 { center } else { left })
  if face.name != "" { place(dx: 1mm, dy: top, name) }
  let largest = if face.name == "" { 12pt } else { 6.5pt }
  let body = filled(number, paragraphs(face), face.longest_words.lines, inner, height - 2 * top - band, largest, center + horizon)
  place(dx: 1mm, dy: top + band, body)
}

#let label(number, face, width, height) = {
  let is-boxed = face.colour != none or face.lines.len() > 0
  let fill = if face.colour == none or low-ink { white } else { tint(face) }
  let body = par(strong(face.name)) + paragraphs(face)
  let words = face.longest_words.name + face.longest_words.lines
  set text(fill: ink-on(fill))
  let frame = if is-boxed { (fill: fill, stroke: 0.25mm + dark, radius: 1mm) } else { (:) }
  let (largest, side) = if is-boxed { (10pt, center) } else { (14pt, left) }
  place(block(inset: 1mm, ..frame, filled(number, body, words, width - 2mm, height - 2mm, largest, side + horizon)))
}

// Marks

#let stroke-of(mark) = (paint: rgb(mark.colour), thickness: calc.min(mark.weight, if low-ink { 0.5 } else { 10 }) * 1mm)

#let arrow(mark, width, height) = {
  let (length, head) = (calc.norm(mark.width, mark.height) * 1mm, 3.5mm)
  place(rotate(calc.atan2(mark.width, mark.height), origin: top + left, {
    place(line(length: length - head, stroke: stroke-of(mark)))
    place(polygon((length, 0mm), (length - head, head * 0.7), (length - head, -head * 0.7), fill: rgb(mark.colour)))
  }))
}

#let caption(words, width, height) = {
  let line = text(6.5pt, fill: luma(90), words)
  let squeezed = scale(calc.min(1, calc.max(width, height) / measure(line).width) * 100%, reflow: true, box(width: measure(line).width + 1pt, line))
  place(if height > width { rotate(-90deg, reflow: true, squeezed) } else { squeezed })
}

#let face-in(form, number, width, height) = context {
  let face = data.faces.at(number)
  if form == "card" and (face.sides == 6 or face.sides > 0 and (face.file or face.border.len() > 0)) { tile(number, face, width, height) }
  else if form == "card" { card(number, face, width, height) }
  else if form == "space" { card(number, face, width, height, inset: 0.3mm) }
  else if form == "back" { back(number, face, width, height) }
  else if form == "label" { label(number, face, width, height) }
  else { cell(number, face, width, height, if form == "hexagon" { 6 } else { 4 }) }
}

#let drawn(mark) = {
  let (form, width, height) = (mark.form, mark.width * 1mm, mark.height * 1mm)
  let outline = if data.pixels == none { place(top + left, rect(width: width, height: height, stroke: faint)) }
  place(dx: mark.x * 1mm, dy: mark.y * 1mm, {
    if mark.face != none {
      block(width: width, height: height, face-in(form, mark.face, width, height) + if form == "card" { outline })
    }
    else if form == "window" { block(width: width, height: height, clip: true, mark.parts.map(drawn).join()) + outline }
    else if form == "line" { place(line(end: (width, height), stroke: stroke-of(mark))) }
    else if form == "arrow" { arrow(mark, width, height) }
    else if form == "dot" { circle(width: width, fill: dark) }
    else { context caption(mark.text, width, height) }
  })
}

#for (size, marks) in data.pages {
  let (width, height) = size.map(length => length * 1mm)
  let sheet = block(width: width, height: height, marks.map(drawn).join())
  if data.pixels == none { page(width: width, height: height, margin: 0mm, sheet) }
  else {
    // A point is a pixel.
    let (across, down) = data.pixels.map(pixels => pixels * 1pt)
    page(width: across, height: down, margin: 0mm, fill: white, place(scale(x: across / width * 100%, y: down / height * 100%, origin: top + left, sheet)))
  }
}
