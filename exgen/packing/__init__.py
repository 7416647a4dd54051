"""Files for handing sheets out and feedback back, in the form that each LMS takes."""
