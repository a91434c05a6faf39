"use strict";
// Added to nbgrader's marking page, so that a mark is either saved as it was typed or plainly refused.

// The page waits for this one signal from MathJax, which it would fetch from the internet.
var MathJax = { Hub: { Startup: { signal: { Interest: (listener) => whenLoaded(() => listener("End")) } } } };

const BOXES = ".score, .extra-credit, .comment, .scoring-buttons button";
const CHECK_EVERY = 3000; // milliseconds
const notesUrl = `${base_url}/api/highcard/notes`;

function whenLoaded(action) {
  if (formgrader.grades?.loaded && formgrader.comments.loaded) action();
  else setTimeout(whenLoaded, 20, action);
}

function alarm(text) {
  $("#highcard-alarm").remove();
  $("<div id='highcard-alarm' role='alert' class='alert alert-danger'>").text(text).appendTo("body");
}

// A number box drops the comma from 4,5, and nbgrader then cuts 45 down to full marks.
function numberIn($box, most) {
  const text = $box.val().trim().replace(",", ".");
  if (text === "") return null;
  return /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= most ? Number(text) : undefined;
}

GradeUI.prototype.save = function () {
  const most = this.model.get("max_score");
  const mark = { manual_score: numberIn(this.$score, most), extra_credit: numberIn(this.$extra_credit, 1e6) };
  this.$el.find(".highcard-refused").remove();
  if (!Object.values(mark).includes(undefined)) return this.model.save(mark);
  $(document).off("finished_saving"); // or the next save would move to another student
  const wanted = mark.manual_score === undefined ? `a score from 0 to ${most}` : "extra credit as a number, 0 or more";
  $("<div role='alert' class='alert alert-danger highcard-refused'>")
    .text(`Not saved. Give ${wanted}.`)
    .insertAfter(this.$el.find(".panel-heading"));
};

function showNote({ id, cell, removed }) {
  const $cell = $(document.getElementById(`${cell}-comment`) ?? document.getElementById(cell)).parents(".nbgrader_cell");
  if (!removed && !$cell.length) return;
  const text = removed
    ? `${cell} is no longer in the assignment, so this student's mark on it does not count. `
    : "The answer has changed since this was marked. ";
  const $note = $("<div class='alert alert-warning highcard-note'>").text(text);
  $("<button class='btn btn-sm btn-warning'>")
    .text(removed ? "Discard" : "Resolve")
    .on("click", () => {
      const headers = { "X-CSRFToken": getCookie("_xsrf") };
      $.ajax({ method: "PUT", url: `${notesUrl}/${id}`, headers }).done(() => {
        $note.remove();
        $cell.find(".score").removeClass("needs_manual_grade");
      });
    })
    .appendTo($note);
  if (removed) $note.prependTo("#notebook-container");
  else $note.insertAfter($cell.find(".panel-heading"));
}

const askForNotes = () => $.getJSON(notesUrl, { submission_id });

$.ajaxSetup({ headers: { "X-Highcard-Run": HIGHCARD_RUN }, timeout: 60000 });
$(document).ajaxError((_, answer, { type }) => {
  if (answer.statusText === "abort") return;
  const lost = type === "PUT" || $("#highcard-alarm").text().startsWith("Not saved");
  alarm(
    `${lost ? "Not saved: your last change is lost unless you copy it. " : ""}This page has lost touch with ` +
      "highcard mark, so it saves nothing. Start that again if it has stopped, and open the address that it prints.",
  );
  $(".save-icon").hide();
});
$(document).ajaxSuccess(() => {
  if (!$("#highcard-alarm").text().startsWith("Not saved")) $("#highcard-alarm").remove();
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("beforeunload", (event) => $(".highcard-refused").length && event.preventDefault());

$(() => {
  $(".score, .extra-credit").attr({ type: "text", inputmode: "decimal" });
  // Until the saved marks are in them, the boxes would look empty and typing would replace those marks.
  $(BOXES).attr("autocomplete", "off").prop("disabled", true);
  $(document).on("click", ".scoring-buttons button", ({ target }) => {
    $(target).parents(".nbgrader_cell").find(".highcard-refused").remove();
  });
  whenLoaded(() => $(BOXES).prop("disabled", false));
  askForNotes().done(({ notes }) => notes.forEach(showNote));
  setInterval(askForNotes, CHECK_EVERY);
});
