"""Class lists as people save them."""

import openpyxl
import pytest

from bpsim.errors import InputError
from bpsim.lab.blackboard.class_list import id_key, read_class_list

ANN_AND_BO = [("007", "Ann Lee"), ("012", "Bo")]


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("007\n012\n", [("007", ""), ("012", "")]),
        ("7\n", [("7", "")]),
        ("alice\nbob\n", [("alice", ""), ("bob", "")]),
        ("id\nalice\nbob\n", [("alice", ""), ("bob", "")]),
        ("id\nguest\n7\n8\n", [("guest", ""), ("7", ""), ("8", "")]),
        ("id,name\ns1,Ann\ns2,Bo\ns3,\nTeacher: Li,\n", [("s1", "Ann"), ("s2", "Bo"), ("s3", "")]),
        ("Autumn 2027\nKennung,Wer\n007,Ann Lee\n012,Bo\n", ANN_AND_BO),
        ("Kennung\n007\n012\n", [("007", ""), ("012", "")]),
        ("007,Ann Lee\n012,Bo\n", ANN_AND_BO),
        ("id,name\n-,-\n007,Ann Lee\nn/a,Guest\n012,Bo\n", ANN_AND_BO),
        ("1,Ann Lee,007\n2,Bo,012\n", ANN_AND_BO),
        ('Name;Student ID\nAnn Lee;\'007\nBo;="012"\n', ANN_AND_BO),
        ("2027 级 1 班\n\n序号,学 号,姓名,班级\n1,007,Ann Lee,1\n2,012,Bo,1\n", ANN_AND_BO),
        ("First name,Last name,ID number,Username\nAnn,Lee,,007\nBo,,,012\n", ANN_AND_BO),
        ("id,name\ns1,=1+1\ns2,\ns3,NA\n", [("s1", "=1+1"), ("s2", ""), ("s3", "NA")]),
        ("id,name\n#1,Ann\n#2,Bo\n", [("#1", "Ann"), ("#2", "Bo")]),
        ("110101200301011234\n110101200301011235\n", [("110101200301011234", ""), ("110101200301011235", "")]),
    ],
)
def test_text(tmp_path, text, students):
    (tmp_path / "c.csv").write_text(text, encoding="gb18030")
    assert read_class_list(tmp_path / "c.csv")[0] == students


def test_ids_that_excel_holds_as_numbers(tmp_path):
    book = openpyxl.Workbook()
    for row in (["学号", "姓名"], [202301010001, "张伟"], [7.0, "李娜"]):
        book.active.append(row)
    book.save(tmp_path / "c.xlsx")
    assert read_class_list(tmp_path / "c.xlsx")[0] == [("202301010001", "张伟"), ("7", "李娜")]
    assert len(set(map(id_key, ["0020230101", "20230101.0", "２０２３０１０１", "2.0230101E+07", "20,230,101"]))) == 1


def test_rows_that_are_passed_over_are_reported(tmp_path):
    (tmp_path / "c.csv").write_text("id,name\n1,Ann\n,Bo\n01,ann\n2,Cy\n3,Di\nTotal,4\n")
    students, notes = read_class_list(tmp_path / "c.csv")
    assert [each.id for each in students] == ["1", "2", "3"]
    assert [note.split(":")[0] for note in notes] == ["c.csv, line 3", "c.csv, line 4", "c.csv, line 7"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n07,Ann\n7,Bo\n", "lines 2 and 3 give the id 7 to two students"),
        ("id,name\n2.02301E+11,Ann\n", "line 2: a spreadsheet has rounded the id"),
        ("id,name\n", "lists 0 students"),
        ("", "empty"),
    ],
)
def test_refusals(tmp_path, text, message):
    (tmp_path / "c.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_class_list(tmp_path / "c.csv")


def test_a_table_of_data_is_refused_by_its_length(tmp_path):
    (tmp_path / "big.csv").write_text("id\n" + "7\n" * 20_001)
    with pytest.raises(InputError, match=r"big\.csv has more than 20,000 rows"):
        read_class_list(tmp_path / "big.csv")
