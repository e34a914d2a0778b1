// Browsers do not keep to `break-before: right`, so this deals each paper's blocks onto an even number of pages.
"use strict";
const MM = 96 / 25.4;
const lengthOf = name => parseFloat(getComputedStyle(document.documentElement).getPropertyValue(name)) * MM;
const SLACK = 4 * MM; // Print sets text a little differently.
const CAPACITY = lengthOf("--page-height") - lengthOf("--running-head") - SLACK;
const WORKING = 12 * MM; // Wanted for each part's working, beyond the least that the style sheet gives.
const SMALLEST = 0.6; // No text is shrunk further.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// A block that is too long for any page becomes one for each of its paragraphs.
function cutUp(block) {
  const prose = block.matches(".prose") ? block : block.querySelector(".prose");
  const later = prose ? [...prose.children].slice(1).map(child => element("div", "block prose", child)) : [];
  const ending = block.querySelectorAll(".room, .answer");
  block.after(...later, ...(ending.length ? [element("div", "block asking", ...ending)] : []));
}

function measured(node) {
  const natural = node.getBoundingClientRect().height;
  const zoom = Math.min(1, CAPACITY / natural);
  return { node, zoom, height: natural * zoom, working: node.querySelector(".working") ? WORKING : 0 };
}

// A question's opening and supplied results again, so that no part is on another page than its table or plot.
function reminder(before) {
  const blocks = before.filter(block => block.node.matches(".opening, .supplied"));
  if (!blocks[0]?.node.matches(".opening")) return [];
  const zoom = Math.min(0.85, (0.6 * CAPACITY) / blocks.reduce((sum, block) => sum + block.height / block.zoom, 0));
  const copies = blocks.map(({ node, height, zoom: own }) => ({ node: node.cloneNode(true), zoom, height: (height / own) * zoom }));
  const heading = element("h2", "", `${blocks[0].node.querySelector("h2 span").textContent} (continued)`);
  if (zoom < SMALLEST) return [{ node: element("div", "block", heading), zoom: 1, height: 16 * MM }];
  copies[0].node.querySelector("h2").replaceWith(heading);
  return copies;
}

// An opening makes way for its first part, if it can stay legible.
function shrinkOpening([opening, first]) {
  if (!first || !opening.node.matches(".opening")) return;
  const factor = (CAPACITY - first.height - 1) / opening.height;
  if (factor >= 1 || opening.zoom * factor < SMALLEST) return;
  opening.zoom *= factor;
  opening.height *= factor;
}

function paginate(sections) {
  const pages = [[]];
  const least = blocks => blocks.reduce((sum, block) => sum + block.height, 0);
  const wanted = blocks => blocks.reduce((sum, block) => sum + block.height + (block.working ?? 0), 0);
  const fits = (blocks, size) => size([...pages.at(-1), ...blocks]) <= CAPACITY;
  let onCover = true;
  for (const { isCover, blocks } of sections) {
    shrinkOpening(blocks);
    // A section starts a page, unless all of it fits on this one. The first question may start below the cover.
    const staysHere = onCover ? fits(blocks.slice(0, 2), least) : fits(blocks, wanted);
    if (!staysHere && pages.at(-1).length) pages.push([]);
    onCover = isCover;
    blocks.forEach((block, at) => {
      const isFirstPart = at === 1 && fits([block], least);
      if (at && !isFirstPart && !fits([block], wanted) && !fits(blocks.slice(at), least)) {
        const again = reminder(blocks.slice(0, at));
        pages.push(least([...again, block]) <= CAPACITY ? again : []);
      }
      pages.at(-1).push(block);
    });
  }
  return pages;
}

function show(paper, pages) {
  if (pages.length % 2) pages.push([{ node: element("p", "more-room", "More room to work."), zoom: 1 }]);
  const { who, code } = paper.dataset;
  const boxes = pages.map((blocks, at) => {
    for (const { node, zoom } of blocks) if (zoom < 1) node.style.zoom = zoom;
    const head = [who, code, `Page ${at + 1} of ${pages.length}`].map(text => element("span", "", text));
    return element("div", "page", element("div", "running", ...head), ...blocks.map(block => block.node));
  });
  paper.replaceChildren(...boxes);
  paper.classList.add("laid-out");
}

function layOut() {
  const papers = [...document.querySelectorAll(".paper:not(.laid-out)")];
  if (!papers.length) return;
  // Every height is read before anything moves, or the browser would lay the class out again for each block.
  const blocks = [...document.querySelectorAll(".paper .block")];
  blocks.filter(block => block.offsetHeight * SMALLEST > CAPACITY).forEach(cutUp);
  const sectionsOf = paper =>
    [...paper.children].map(each => ({ isCover: each.matches(".cover"), blocks: [...each.children].map(measured) }));
  papers.map(sectionsOf).forEach((sections, at) => show(papers[at], paginate(sections)));
  const pages = document.querySelectorAll(".page").length;
  document.getElementById("state").textContent = `Papers: ${papers.length}. Pages: ${pages}.`;
}

addEventListener("load", () => document.body.offsetHeight && document.fonts.ready.then(layOut));
addEventListener("beforeprint", layOut);
