def test_check_says_that_it_does_not_prove_a_saved_ldtk_level(command):
    assert command("generate", "crypt", "--seed", "1", "-o", "level.ldtk")[0] == 0
    status, _, messages = command("check", "level.ldtk")
    assert status == 0
    assert "not proven again" in messages
