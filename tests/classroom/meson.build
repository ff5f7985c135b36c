# Tests of the classroom stage.
