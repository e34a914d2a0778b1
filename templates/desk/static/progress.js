// Follows a running command, and shows its result when it ends.
const bar = document.querySelector("progress");

setInterval(async () => {
  const { done, steps, ended } = await (await fetch(bar.dataset.from)).json();
  if (ended) location.reload();
  if (steps) {
    Object.assign(bar, { max: steps, value: done });
    document.getElementById("count").textContent = `${done} of ${steps}`;
  }
}, 400);
