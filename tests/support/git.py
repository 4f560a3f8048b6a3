import subprocess


def commit_all(folder):
    """Makes the folder a repository if it is none, and commits all that is in it."""
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "-A"], ["commit", "--no-gpg-sign", "-m", "Change"]):
        subprocess.run(["git", *settings, *words], cwd=folder, check=True, capture_output=True)
