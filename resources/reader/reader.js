// Runs beside the page, whose own scripts are off. Blocks carry their source line in data-line.

function blockAt(line) {
  let found = null;
  for (const block of document.querySelectorAll("[data-line]")) {
    if (+block.dataset.line <= line && (!found || +block.dataset.line >= +found.dataset.line)) found = block;
  }
  return found;
}

function markWords(block, words) {
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentNode.nodeName === "MARK") continue;
    const text = node.data.toLowerCase();
    const hits = words.filter(Boolean).map(word => [text.indexOf(word.toLowerCase()), word.length]);
    const [at, length] = hits.filter(hit => hit[0] >= 0).sort((a, b) => a[0] - b[0])[0] || [];
    if (at === undefined || at + length > node.length) continue;
    const match = node.splitText(at);
    match.splitText(length);
    const mark = document.createElement("mark");
    mark.className = "hit";
    match.replaceWith(mark);
    mark.append(match);
  }
}

function reveal(place) {
  for (const mark of document.querySelectorAll("mark.hit")) mark.replaceWith(...mark.childNodes);
  for (const block of document.querySelectorAll(".target")) block.classList.remove("target");
  const target = place.anchor ? document.getElementById(place.anchor) : place.line ? blockAt(place.line) : null;
  if (place.position > 0 || !target) return scrollTo(0, place.position);
  for (let fold = target.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
  target.normalize();
  markWords(target, place.words);
  target.classList.add("target");
  const isSection = place.anchor || /^H\d$/.test(target.nodeName);
  (target.querySelector("mark.hit") || target).scrollIntoView({block: isSection ? "start" : "center"});
}

function topLine() {
  const blocks = document.querySelectorAll("[data-line]");
  let low = 0;
  let high = blocks.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (blocks[middle].getBoundingClientRect().top <= 40) low = middle;
    else high = middle - 1;
  }
  // Near the end a section cannot reach the top, yet it is the one being read.
  const target = document.querySelector(".target[data-line]");
  const top = target ? target.getBoundingClientRect().top : -1;
  const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
  return +((atEnd && top >= 0 ? target : blocks[low])?.dataset.line ?? 0);
}
