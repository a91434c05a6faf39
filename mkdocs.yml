site_name: highcard handbook
site_description: A Python course taught through games, and its autograder
use_directory_urls: false  # so that the built site can also be read from a disk, though without search

theme:
  name: material
  font: false  # the default fonts come from another host
  icon:
    logo: material/cards-playing
  features:
    - content.code.copy
    - navigation.footer
    - navigation.tabs
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Switch to light}
extra_css: [handbook.css]

plugins:
  - search:
      separator: '[\s\-,:;!?=()\[\]"`/]+|\.(?!\d)'  # so that input() finds input
      pipeline: [trimmer]  # with no filter of common words, since while, for and if are Python's
hooks: [autograder/handbook/hooks.py, autograder/cli/command_list.py]
watch: [assignments]
markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
  - toc: {permalink: true, toc_depth: 3}
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Course: []  # the hooks put a course's own pages here
  - Students:
      - students/setup.md
      - students/path.md
      - students/input.md
      - students/loops.md
      - students/errors.md
      - students/style.md
      - students/handing-in.md
      - students/feedback.md
      - students/odds.md
      - Example manuals:
          - manuals/blackjack-user.md
          - manuals/blackjack-technical.md
          - manuals/connect4-user.md
          - manuals/connect4-technical.md
  - Assignments:  # the hooks add each one's notebooks, and any assignment that is not listed
      - assignments/lab1.md
      - assignments/lab2.md
      - assignments/lab3.md
      - assignments/lab4.md
      - assignments/lab5.md
      - assignments/poker.md
      - assignments/blackjack.md
      - assignments/connect4.md
      - assignments/showdown.md
  - Instructors:
      - instructors/start.md
      - instructors/week.md
      - Reference for grading:
          - instructors/submissions.md
          - instructors/gradebook.md
          - instructors/marking.md
          - instructors/adjustments.md
          - instructors/export.md
          - instructors/rulings.md
          - instructors/sandbox.md
          - instructors/large-classes.md
          - instructors/gradescope.md
          - instructors/nbgrader.md
      - Reference for your course:
          - instructors/own-course.md
          - instructors/writing-tests.md
          - instructors/new-game.md
          - instructors/rubric.md
          - instructors/rules.md
          - instructors/solutions.md
          - instructors/handbook.md
          - instructors/privacy.md
      - Reference for scripts:
          - instructors/commands.md
          - instructors/results.md
          - instructors/upgrading.md
          - instructors/stability.md
  - Maintainers:
      - maintainers/architecture.md
      - maintainers/figures.md
      - maintainers/showdown.md
      - maintainers/handbook.md
  - About:
      - not-tried.md
      - credits.md
