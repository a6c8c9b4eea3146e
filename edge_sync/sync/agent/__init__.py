"""What an agent is asked, its turn in the stage, and the record of what it answered."""
