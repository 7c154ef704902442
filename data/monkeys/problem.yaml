# A package in the Kattis format, which DOMjudge reads too. Its validators need casemill on the PATH.
name: Monkeys
uuid: 7f1f4557-788f-4d7b-b474-05c32342037f
source: Estonian Informatics Olympiad 2020-21, final, task 2
# The wording, the secret data and the programs here are casemill's own, under its licence.
license: permission
rights_owner: The casemill project
validation: custom
