format: jb-book
root: book/index
parts:
  - chapters:
      - file: book/preface
      - file: book/run
      - file: book/project
      - file: book/progress
  - caption: I. Bayes’ theorem and naive Bayes
    chapters:
      - file: book/01-bayes-theorem
      - file: book/02-baselines
      - file: book/03-naive-bayes-counts
      - file: book/04-naive-bayes-numbers
      - file: book/05-limits-of-naive-bayes
  - caption: II. The learning quotient
    chapters:
      - file: book/06-kernel-density
      - file: book/07-expected-loss
      - file: book/07a-logistic-regression
      - file: book/08-learning-quotient
      - file: book/08b-sampling-error
      - file: book/09-trusting-the-quotient
  - caption: III. Using it
    chapters:
      - file: book/10-overtraining
      - file: book/11-feature-importance
      - file: book/12-your-own-table
      - file: book/13-inside-the-estimator
      - file: book/14-amounts-counts-weights
  - caption: Reference
    chapters:
      - file: book/mistakes
      - file: book/notation
      - file: book/glossary
      - file: book/references
      - file: book/command-line
      - file: book/api
      - file: book/benchmarks
  - caption: Coursework
    chapters:
      - file: book/coursework/index
      - file: book/instructors
      - file: book/platforms
  - caption: Contributing
    chapters:
      - file: book/contributing
