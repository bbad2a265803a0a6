"""The headings that name a student, in rosters and in responses. All but Canvas's are folded."""

import re

from examdrill.tables.reading import folded


def headings(text: str) -> list[str]:
    return [folded(heading) for heading in text.split(",")]


FULL_NAME = headings(
    "name, names, student, students, student name, full name, your name, your full name, learner, "
    "pupil, participant, display name, nom complet, nombre completo, nome completo, naam, alumno, "
    "alumna, alumnos, estudiante, estudiantes, aluno, alunos, élève, élèves, étudiant, étudiants, "
    "studente, Schüler, leerling, 姓名, 氏名, 이름, ФИО"
)
FIRST_NAME = headings(
    "first name, first, given name, forename, Vorname, prénom, nombre, nome, voornaam, förnamn"
)
LAST_NAME = headings(
    "last name, last, surname, family name, Nachname, nom, nom de famille, apellido, apellidos, "
    "cognome, sobrenome, achternaam, efternamn"
)
IDS = headings(
    "SIS user ID, ID number, student ID, student number, student no, Matrikelnummer, ID-Nummer, "
    "numéro d'identification, número de ID, número de identificação, candidate number, user ID, ID"
)
# Brightspace's, Gradescope's and the like, which a teacher may fill in after the first download.
OPTIONAL_IDS = headings("Org Defined ID, SID, student ID number, NetID, 学号")
LOGINS = headings(
    "email address, email, E-Mail-Adresse, adresse de courriel, dirección de correo, username, "
    "SIS login ID"
)
# Canvas imports grades only under these, so spelt and in this order.
CANVAS = (
    "Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID",
    "Root Account", "Section",
)  # fmt: skip

_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d+")


def is_spoilt(student_id: str) -> bool:
    """Whether a spreadsheet has rounded a long id to something like 2.02401E+11."""
    return bool(_SCIENTIFIC.fullmatch(student_id))
