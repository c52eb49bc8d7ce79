from dupcrawl.errors import as_audit_error


def test_only_a_failed_write_is_blamed_on_the_output_folder():
    assert "output folder" in str(as_audit_error(OSError(28, "No space left on device")))
    assert "output folder" not in str(as_audit_error(ConnectionRefusedError(111, "Connection refused")))
